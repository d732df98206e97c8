-- What is the Cultural Bias Score on average, with each type weighing the same? One row per model, prompt set, language, aggregate and culture.
SELECT
    model, prompt_set, benchmark, lang, caravan_aggregate(score) AS aggregate, types, n, value AS cbs, low, high, crossed_low, crossed_high, thin, unanswered, culture
FROM contrasts
WHERE against = 'nothing' AND is_mean AND score IN (SELECT score FROM scores WHERE place = 0 AND NOT is_control)
