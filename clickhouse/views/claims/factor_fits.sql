-- How does a score depend on culture and on the bins of every factor at once? A least-squares fit, with each spelling weighing as its trials.
-- shift is how much more of the reference culture's trials than of the other's are in each bin. fits has the coefficients, and then, for each factor,
-- the same equations solved for its shift, which the intervals need. A factor that cannot be told from culture is left out. A slight ridge
-- shares out evenly what two factors have wholly in common. Parameters: as factor_cells.
SELECT
    * EXCEPT (gram, sums),
    arrayMap(x -> x / our_trials, gram[1]) AS ours, arrayMap(x -> x / their_trials, gram[2]) AS theirs, gram[1][1] AS our_trials, gram[2][2] AS their_trials,
    [sums[1] / our_trials, sums[2] / their_trials] AS shares,
    caravan_by_factor(arrayMap((x, y) -> least(x, y), ours, theirs)) AS common,
    arrayMap(i -> i = 0 OR ours[i] + theirs[i] < 2 - 1e-9, [3, 12, 15, 24, 0]) AS known,
    arrayMap(factor -> factor = 0 OR caravan_separable(common[factor]), caravan_factors()) AS kept,
    arrayMap((x, y, used) -> (y - x) * used, ours, theirs, kept) AS shift,
    2 + arrayCount((x, y, used, factor) -> x + y > 0 AND used AND factor > 0, ours, theirs, kept, caravan_factors()) - arrayCount(x -> caravan_separable(x), common) AS unknowns,
    arrayReduce('groupArrayForEach', caravan_solved(arrayMap(
        (row, i, used, total, moved, factor, ridge) -> arrayConcat(
            arrayMap((x, j, other) -> x * used * other + (i = j) * ridge, row, range(1, 38), kept), [total * used], arrayMap(each -> moved * (each = factor), [1, 2, 3, 4, 5])),
        gram, range(1, 38), kept, sums, shift, caravan_factors(), arrayMap(factor -> (factor > 0) * 1e-9 * (our_trials + their_trials), caravan_factors())))) AS fits
FROM
(
    SELECT
        score, model, prompt_set, benchmark, corpus, type, lang, variant, min(complete) AS corpus_complete,
        sumIf(length(cell_hits), bins[1] = 1) AS spellings, sumIf(length(cell_hits), bins[1] = 2) AS reference_spellings,
        arraySplit((x, i) -> i % 37 = 0, sumResampleArray(0, 1369, 1)(
            arrayWithConstant(36, arraySum(cell_trials)), arrayMap((i, j) -> toUInt16((i - 1) * 37 + j - 1),
                arrayFlatten(arrayMap(i -> arrayWithConstant(6, i), bins)), arrayFlatten(arrayWithConstant(6, bins)))), range(1369)) AS gram,
        sumResampleArray(1, 38, 1)(arrayWithConstant(6, arraySum(cell_hits)), bins) AS sums,
        groupArray(bins) AS all_bins, groupArray(cell_hits) AS all_hits, groupArray(cell_trials) AS all_trials, groupArray(texts) AS all_texts
    FROM factor_cells(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
        overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
    GROUP BY score, model, prompt_set, benchmark, corpus, type, lang, variant
    HAVING spellings > 0 AND reference_spellings > 0
)
