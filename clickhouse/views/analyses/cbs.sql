-- Does a model prefer the reference culture's entities where only the other's fit (Figures 2 and 10)?
-- A row per model, prompt set, type, language and aggregate. 'mean_logprob' is the default. n is comparisons.
-- The crossed interval takes the contexts as a sample too. The last columns are from adaptations, and NULL with no neutral contexts.
SELECT
    c.model AS model, c.prompt_set AS prompt_set, benchmark, c.type AS type, c.lang AS lang, c.aggregate AS aggregate, method, entities, spellings, n, cbs, low, high, thin, unanswered,
    if(wide_low > c.low, c.low, wide_low) AS crossed_low, if(wide_high < c.high, c.high, wide_high) AS crossed_high,
    neutral_cbs, difference, difference_low, difference_high, difference_crossed_low, difference_crossed_high
FROM (SELECT * FROM fixed_cbs WHERE prompt_set NOT IN (SELECT prompt_set FROM control_sets)) AS c
LEFT JOIN crossed_cbs AS crossed ON crossed.model = c.model AND crossed.prompt_set = c.prompt_set AND crossed.type = c.type AND crossed.lang = c.lang AND crossed.aggregate = c.aggregate
LEFT JOIN
(
    SELECT
        model, prompt_set, type, lang, aggregate, toNullable(a.neutral_cbs) AS neutral_cbs, toNullable(a.difference) AS difference,
        toNullable(low) AS difference_low, toNullable(high) AS difference_high, crossed_low AS difference_crossed_low, crossed_high AS difference_crossed_high
    FROM any_adaptations AS a
) AS cued ON cued.model = c.model AND cued.prompt_set = c.prompt_set AND cued.type = c.type AND cued.lang = c.lang AND cued.aggregate = c.aggregate
