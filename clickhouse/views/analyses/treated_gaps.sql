-- How much of the gap does each treatment close? One row per model, treated set, language, culture and type, and one with the type 'all' for the mean over types.
-- difference is treated_gap less gap, on the prompts that have both. For a Cultural Bias Score, those two are the CBS.
-- closed is the percentage of the gap that is gone. It is NULL unless the gap on these prompts is larger than the margin of the untreated set's gap,
-- and its bounds take the gap as known. Parameter: score.
WITH
    all_gaps AS (SELECT * FROM contrasts WHERE measure = 'gap' AND score = caravan_score({score:String})),
    untreated AS
    (
        SELECT model, prompt_set AS untreated_set, type, is_mean, lang, culture, toNullable(neutral) AS no_bias, greatest(high - value, value - low) AS margin
        FROM all_gaps
        WHERE against = 'nothing'
    ),
    if(abs(base_value - no_bias) > margin, base_value - no_bias, NULL) AS bias
SELECT
    model, treatment, prompt_set, benchmark, type, lang, score, types, c.n + reference_n AS n, c.spellings + reference_spellings AS spellings, contexts,
    base_value AS gap, own_value AS treated_gap, value AS difference, low, high, crossed_low, crossed_high,
    0 - 100 * value / bias AS closed, -100 * if(bias > 0, high, low) / bias AS closed_low, -100 * if(bias > 0, low, high) / bias AS closed_high,
    thin, c.unanswered + base_unanswered AS unanswered, culture
FROM (SELECT * FROM all_gaps WHERE against = 'untreated') AS c
LEFT JOIN untreated USING (model, untreated_set, type, is_mean, lang, culture)
