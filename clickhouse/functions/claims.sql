-- A cell is a context in one paraphrase, whose number is the lowest byte. An entity's arrays have every paraphrase of one context, then of the next.

CREATE OR REPLACE FUNCTION caravan_rows AS (numbers, width) ->
    arraySplit((x, first) -> first, numbers, arrayFlatten(arrayWithConstant(intDiv(length(numbers), width), arrayResize([1], width))));

CREATE OR REPLACE FUNCTION caravan_by_context AS (numbers, paraphrases) ->
    if(paraphrases = 1, numbers, arrayMap(row -> arraySum(row), caravan_rows(numbers, paraphrases)));

-- Empty if there is only one.
CREATE OR REPLACE FUNCTION caravan_by_paraphrase AS (numbers, paraphrases) ->
    arrayReduce('sumForEach', caravan_rows(arraySlice(numbers, 1, (paraphrases > 1) * length(numbers)), paraphrases));

CREATE OR REPLACE FUNCTION caravan_squares AS (numbers) -> arrayDotProduct(numbers, numbers);

-- Half the width of an interval, in points, for a variance from so many clusters. With no variance it is that of a share seen 0 times.
CREATE OR REPLACE FUNCTION caravan_margin AS (variance, clusters) ->
    if(variance > 1e-15 AND clusters > 1, 100 * caravan_t(clusters - 1) * sqrt(variance), (caravan_interval(0., 0., clusters, 1.)).high);

-- The two-sided p of an estimate that is "distance" from no difference, where its interval reaches "margin" that way. It is under 0.05 just when the
-- interval leaves that out. Student's t is taken to the normal by Wallace's transformation.
CREATE OR REPLACE FUNCTION caravan_p AS (distance, margin, df) ->
    arrayMap(
        (ratio, q) -> ifNotFinite(erfc(1.959964 * sqrt(log1p(ratio * ratio * q) / log1p(q) / 2)), 1.),
        [assumeNotNull(distance / margin)], [pow(caravan_t(df), 2) / greatest(df, 0.05)])[1];

CREATE OR REPLACE FUNCTION caravan_kept AS (numbers, kept) -> arrayMap((x, k) -> x * (k > 0), arraySlice(numbers, 1, length(kept)), kept);

-- For each element, the least label in its group.
CREATE OR REPLACE FUNCTION caravan_least_by AS (labels, groups) ->
    arrayMap(
        sorted -> arraySort((label, place) -> place, arrayFill((label, nth) -> nth = 1, sorted.2, arrayEnumerateUniq(sorted.1)), sorted.3),
        [arraySort(arrayZip(groups, labels, arrayEnumerate(groups)))])[1];

-- How much of the squares of "pooled", the moves of each context, is from clusters that fare differently from one context to another.
CREATE OR REPLACE FUNCTION caravan_noise AS (own_squares, moves, pooled, contexts, concentration) ->
    own_squares - caravan_squares(moves) / contexts - caravan_squares(pooled) * concentration;

-- The squared moves of a sample of contexts or paraphrases, scaled to a variance: those that have any weight count towards its size.
CREATE OR REPLACE FUNCTION caravan_unbiased AS (size) -> if(size > 1, size / (size - 1), 0.);

-- Widens a margin by the variances that contexts and paraphrases add, with Satterthwaite's degrees of freedom.
CREATE OR REPLACE FUNCTION caravan_widened AS (margin, df, added, added_df) ->
    arrayMap(
        (own, more, freedom) -> sqrt(own + arraySum(more)) * caravan_t(least(freedom,
            ifNotFinite(pow(own + arraySum(more), 2) / (own * own / freedom + arraySum((x, k) -> x * x / greatest(k, 1), more, added_df)), freedom))),
        [pow(margin / caravan_t(df), 2)], [added], [greatest(df, 0.05)])[1];
