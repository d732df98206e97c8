-- Does a model prefer the reference culture's entities where only another culture's fit (Figures 2 and 10)?
-- One row per model, prompt set, type, language, aggregate and culture that the contexts call for. 'mean_logprob' is the usual aggregate. n is comparisons.
-- The crossed interval takes the contexts as a sample too. neutral_cbs and the differences are from adaptations, and NULL with no neutral contexts.
WITH
    cued AS (SELECT * FROM contrasts WHERE against = 'nothing' AND measure = 'gap' AND NOT is_mean AND score IN (SELECT score FROM scores WHERE place = 0 AND NOT is_control)),
    adapted AS
    (
        SELECT
            model, prompt_set, score, type, lang, culture, toNullable(base_value) AS neutral_cbs, toNullable(value) AS difference,
            toNullable(low) AS difference_low, toNullable(high) AS difference_high, crossed_low AS difference_crossed_low, crossed_high AS difference_crossed_high
        FROM contrasts
        WHERE against = 'neutral' AND NOT is_mean
    )
SELECT
    model, prompt_set, benchmark, type, lang, caravan_aggregate(score) AS aggregate, method, entities, spellings, n,
    value AS cbs, low, high, thin, unanswered, crossed_low, crossed_high,
    neutral_cbs, difference, difference_low, difference_high, difference_crossed_low, difference_crossed_high, culture
FROM cued
INNER JOIN (SELECT model, prompt_set, method FROM runs) AS methods USING (model, prompt_set)
LEFT JOIN adapted USING (model, prompt_set, score, type, lang, culture)
