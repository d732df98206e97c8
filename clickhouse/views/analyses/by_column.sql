-- How does a score change with any column of the entities, such as a country, a category or page views?
-- One row per model, prompt set, type, language, culture and level. An entity with a list is in each of its items, and one with an empty cell is in none.
-- Numbers go into bins from a power of ten, which is level_from, up to but not including the next. Parameters: score, column.
WITH
    (
        SELECT replaceAll(lowerUTF8({column:String}), ' ', '_') AS wanted
        FROM (SELECT arraySort(groupUniqArray(toString(name))) AS names FROM entity_levels)
        WHERE NOT throwIf(NOT has(names, wanted), concat('no entity has a column named ', {column:String}, '; the table entity_levels lists the columns'))
    ) AS column_name,
    by_spelling AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, type, lang, culture, level, level_from, spelling_id,
            count() AS entities, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials,
            sumForEach(s.rival_hits) AS rival_hits, sumForEach(s.rival_trials) AS rival_trials
        FROM (SELECT * FROM entity_scores WHERE score = caravan_score({score:String})) AS s
        INNER JOIN (SELECT benchmark, entity_id, lang, level, level_from FROM entity_levels WHERE name = column_name) AS l USING (benchmark, entity_id, lang)
        GROUP BY ALL
    ),
    levels AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, type, lang, culture, level, level_from,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM by_spelling AS s
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, type, lang, culture, level, level_from, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin, unanswered
FROM levels
