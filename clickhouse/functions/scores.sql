-- A score's number, or an error if it is not from 0 to most.
CREATE OR REPLACE FUNCTION caravan_checked AS (number, most) ->
    arrayFirst(x -> NOT throwIf(NOT ifNull(x BETWEEN 0 AND most, 1), 'a score is out of its range'), [CAST(number AS Nullable(Float64))]);

-- The score that a parameter names, as TASK.SCORE. A name that no task has is an error: as a subquery, it is checked even if there are no rows.
CREATE OR REPLACE FUNCTION caravan_score AS (name) ->
    assumeNotNull((
        SELECT caravan_qualified(name)
        WHERE NOT throwIf(
            materialize(NOT has({{list scoreNames}}, caravan_qualified(name))),
            concat('no score is named ', name, '; a score is TASK.SCORE, and the scores view lists them'))));

CREATE OR REPLACE FUNCTION caravan_task AS (score) -> substringIndex(score, '.', 1);

CREATE OR REPLACE FUNCTION caravan_lower_is_better AS (score) -> has({{list lowerIsBetter}}, score);

CREATE OR REPLACE FUNCTION caravan_names_countries AS (task) -> has({{list namingCountries}}, task);

-- What a reply scores: a value, which is NULL where the score does not apply, and its weight.
CREATE OR REPLACE FUNCTION caravan_judgment AS (value, weight) ->
    CAST((caravan_checked(value, 1), ifNull(caravan_checked(weight, 1e9), 0.)) AS Tuple(value Nullable(Float64), weight Float64));

-- Takes a list of judgments, one for each score, for each right answer. Gives the best judgment of each score.
-- ways has 1 for a score in which higher is better, and -1 for one in which lower is.
CREATE OR REPLACE FUNCTION caravan_best AS (judged, ways) ->
    arrayFold(
        (best_so_far, next_judgments) -> arrayMap(
            (kept, other, better_way) -> if(ifNull(better_way * (other).value, -2) > ifNull(better_way * (kept).value, -2), other, kept),
            best_so_far, next_judgments, ways),
        arrayPopFront(judged), judged[1]);
