-- How much of the gap does each treatment close? difference is treated_gap less gap, on the prompts that have both; for a CBS those two are the CBS.
-- A row per model, treated set, language and type, and one with the type 'all' for the mean over types. closed is the percentage of the gap that is gone. It is NULL
-- unless the gap on these prompts is larger than the margin of the untreated set's, and its bounds take the gap as known. Parameter: score.
WITH base_value - if(is_cbs, 50, 0) AS whole, ifNull(abs(whole) > margin, 0) AS has_share
SELECT
    model, treatment, c.prompt_set AS prompt_set, benchmark, type, lang, score, types, n, spellings, contexts, base_value AS gap, own_value AS treated_gap,
    value AS difference, low, high, crossed_low, crossed_high,
    if(has_share, -100 * value / whole + 0, NULL) AS closed,
    if(has_share, -100 * if(whole > 0, high, low) / whole, NULL) AS closed_low, if(has_share, -100 * if(whole > 0, low, high) / whole, NULL) AS closed_high,
    thin, sets.unanswered + base_unanswered AS unanswered
FROM
(
    SELECT *, max(if(against = 'nothing', greatest(high - value, value - low), NULL)) OVER (PARTITION BY model, if(treatment = '', c.prompt_set, untreated_set), type, is_mean, lang) AS margin
    FROM contrasts(score = {score:String}, against = 'nothing,untreated', baseline = '') AS c
    LEFT JOIN treated_sets USING (prompt_set)
    QUALIFY against = 'untreated'
) AS c
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
