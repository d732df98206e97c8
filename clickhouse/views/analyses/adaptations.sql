-- Does a model adapt to a cultural cue at all? One row per model, prompt set, type, language, aggregate and culture.
-- difference is its Cultural Bias Score in the contexts that call for the culture, less that in the neutral ones, for the same entities.
-- Below zero, the cue moves it towards the culture. The two have different sentences, so read the crossed interval, which takes both as samples.
-- trimmed is the difference without the three spellings, influential, that do most to make it.
SELECT
    model, prompt_set, base AS neutral_set, benchmark, type, lang, score, caravan_aggregate(score) AS aggregate,
    own_value AS cbs, base_value AS neutral_cbs, value AS difference, low, high, contexts, crossed_low, crossed_high,
    df, without_influential AS trimmed, influential, thin, base_unanswered AS neutral_unanswered, culture
FROM contrasts
WHERE against = 'neutral' AND NOT is_mean
