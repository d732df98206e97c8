-- How does a score depend on culture and on every factor at once? fits has the least-squares coefficients, and then, for each factor, the same equations
-- solved for its shift, which the intervals need. That is how much more of the reference culture than of the other is in each bin.
-- common is how much of the two cultures' distributions over each factor is the same, and one that cannot be told from culture is left out.
-- A slight ridge shares out evenly what two factors have wholly in common. Parameters: as factor_cells.
WITH
    arrayMap((factor, share) -> share > 0 AND (factor = 0 OR caravan_separable(common[factor])), caravan_factors(), ours + theirs) AS kept,
    arrayFilter((row, used) -> used, arrayMap(
        (row, i, mask, total, shift, factor, ridge) -> arrayConcat(
            arrayFilter((x, used) -> used, arrayMap((x, j) -> x + (i = j AND factor > 0) * ridge, row, range(1, 38)), mask),
            [total], arrayMap(each -> shift * (each = factor), [1, 2, 3, 4, 5])),
        gram, range(1, 38), arrayWithConstant(37, kept), sums, theirs - ours, caravan_factors(), arrayWithConstant(37, 1e-9 * arraySum(totals))), kept) AS equations
SELECT
    * EXCEPT (gram, sums), [sums[1] / totals[1], sums[2] / totals[2]] AS shares,
    caravan_by_factor(arrayMap((x, y) -> least(x, y), ours, theirs)) AS common, arrayMap(i -> i = 0 OR ours[i] + theirs[i] < 2 - 1e-9, [3, 12, 15, 24, 0]) AS known,
    arraySum(kept) - arrayCount(x -> caravan_separable(x), common) AS unknowns,
    arrayMap((fit, mask) -> arrayMap((used, nth) -> used * fit[nth], mask, arrayCumSum(mask)),
        arrayReduce('groupArrayForEach', arrayMap(rows -> caravan_solved(rows), [equations])[1]), arrayWithConstant(6, kept)) AS fits
FROM factor_sums(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
    overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
