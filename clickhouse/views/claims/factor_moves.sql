-- How large is each factor's part of a gap, and then the remainder (Gelbach's decomposition)? A part is the factor's coefficients times its shift.
-- A row per cell: by_hit and by_trial say how far each of its hits and trials moves those sizes, through the coefficients and through the shift.
-- Parameters: as factor_cells.
WITH
    if(bins[1] = 2, 1, -1) / totals[bins[1]] AS pull,
    arrayMap(fit -> fit[bins[1]] + fit[bins[2]] + fit[bins[3]] + fit[bins[4]] + fit[bins[5]] + fit[bins[6]], fits) AS solved, arrayPopFront(solved) AS per_hit,
    (arrayMap(i -> fits[1][i], arrayPopFront(bins)) - means[bins[1]]) * pull - per_hit * solved[1] AS per_trial
SELECT
    score, model, prompt_set, benchmark, corpus, type, lang, variant, corpus_complete, spellings, reference_spellings, common, known, cell_hits, cell_trials, texts,
    toFloat64(spellings + reference_spellings) - unknowns AS df, 100 * (shares[2] - shares[1]) AS gap,
    arrayPushBack(means[2] - means[1], gap / 100 - arraySum(means[2] - means[1])) AS sizes,
    arrayPushBack(per_hit, pull - arraySum(per_hit)) AS by_hit, arrayPushBack(per_trial, -pull * shares[bins[1]] - arraySum(per_trial)) AS by_trial
FROM
(
    SELECT *, arrayMap(mix -> caravan_by_factor(arrayMap((b, x) -> b * x, fits[1], mix)), [ours, theirs]) AS means
    FROM factor_fits(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
        overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
)
ARRAY JOIN all_bins AS bins, all_hits AS cell_hits, all_trials AS cell_trials, all_texts AS texts
