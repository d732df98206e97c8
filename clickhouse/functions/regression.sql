-- The factor of each column of the regression in factor_fits: 0 for culture, and then frequency, polysemy, overlap, tokens and words.
CREATE OR REPLACE FUNCTION caravan_factors AS () ->
    [0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5];

CREATE OR REPLACE FUNCTION caravan_by_factor AS (numbers) ->
    arrayMap(part -> arraySum(part), arrayPopFront(arraySplit((x, step) -> step != 0, numbers, arrayDifference(caravan_factors()))));

-- A factor can be told from culture if the two cultures' distributions over it have a tenth in common.
CREATE OR REPLACE FUNCTION caravan_separable AS (common) -> common >= 0.1;

-- Gauss-Jordan elimination of a positive definite matrix, whose rows have right-hand sides appended. It returns the solutions, a row for each unknown.
-- Each step drops its column and moves its row to the end, so that the pivot is always first.
CREATE OR REPLACE FUNCTION caravan_solved AS (rows) ->
    arrayFold(
        (matrix, step) -> arrayMap(
            pivot -> arrayPushBack(
                arrayMap((row, lead) -> arrayMap((x, y) -> x - lead * y, arrayPopFront(row), pivot), arrayPopFront(matrix), arrayMap(row -> row[1], arrayPopFront(matrix))), pivot),
            [arrayMap((x, lead) -> x / lead, arrayPopFront(matrix[1]), arrayWithConstant(length(matrix[1]) - 1, matrix[1][1]))])[1],
        arrayEnumerate(rows), rows);
