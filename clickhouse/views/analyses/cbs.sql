-- Does a model prefer the reference culture's entities where only the other's fit (Figures 2 and 10)?
-- A row per model, prompt set, type, language and aggregate. 'mean_logprob' is the default. n is comparisons.
-- The crossed interval takes the contexts as a sample too.
SELECT c.*, if(wide_low > c.low, c.low, wide_low) AS crossed_low, if(wide_high < c.high, c.high, wide_high) AS crossed_high
FROM fixed_cbs AS c
LEFT JOIN
(
    SELECT model, prompt_set, type, lang, substring(caravan_score(score), 5) AS aggregate, crossed_low AS wide_low, crossed_high AS wide_high
    FROM contrasts(score = '*.cbs', against = 'nothing', baseline = '')
    WHERE NOT is_mean
) AS crossed USING (model, prompt_set, type, lang, aggregate)
