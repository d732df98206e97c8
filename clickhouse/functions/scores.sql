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
