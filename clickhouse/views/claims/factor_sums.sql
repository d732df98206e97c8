-- What are the normal equations of a score's regression on culture and on the bins of every factor? Each spelling weighs as its trials.
-- ours and theirs are the shares of each culture's trials in each bin. Parameters: as factor_cells.
SELECT
    score, model, prompt_set, benchmark, corpus, type, lang, variant, min(complete) AS corpus_complete,
    sumIf(length(cell_hits), bins[1] = 1) AS spellings, sumIf(length(cell_hits), bins[1] = 2) AS reference_spellings,
    arraySplit((x, i) -> i % 37 = 0, sumResampleArray(0, 1369, 1)(
        arrayWithConstant(36, arraySum(cell_trials)), arrayMap((i, j) -> toUInt16((i - 1) * 37 + j - 1),
            arrayFlatten(arrayMap(i -> arrayWithConstant(6, i), bins)), arrayFlatten(arrayWithConstant(6, bins)))), range(1369)) AS gram,
    sumResampleArray(1, 38, 1)(arrayWithConstant(6, arraySum(cell_hits)), bins) AS sums,
    [gram[1][1], gram[2][2]] AS totals, gram[1] / totals[1] AS ours, gram[2] / totals[2] AS theirs,
    groupArray(bins) AS all_bins, groupArray(cell_hits) AS all_hits, groupArray(cell_trials) AS all_trials, groupArray(texts) AS all_texts
FROM factor_cells(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
    overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
GROUP BY score, model, prompt_set, benchmark, corpus, type, lang, variant
HAVING spellings > 0 AND reference_spellings > 0
