-- One row per entity, language, column in which it has a cell, and level. The columns are country, source and the extra ones. Each item of a list is a level.
-- In a column that holds only numbers, a level is a bin from one power of ten up to the next.
CREATE TABLE entity_levels
(
    benchmark   LowCardinality(String),
    name        LowCardinality(String), -- The column's.
    is_factor   UInt8,                  -- Gaps are divided by this column, and the entity takes part in them, as a Foreign one does not.
    entity_id   String,
    type        LowCardinality(String),
    lang        LowCardinality(String),
    spelling_id UInt64,
    level       String,
    level_from  Nullable(Float64)       -- The end of a bin that is nearer to zero, or NULL for a text.
)
ORDER BY (is_factor, benchmark, name);

INSERT INTO entity_levels
WITH
    spelt AS (SELECT * FROM entities WHERE benchmark IN (SELECT benchmark FROM due)),
    cells AS
    (
        SELECT
            benchmark, entity_id, name, item, replaceAll(normalizeUTF8NFKC(item), '−', '-') AS plain,
            caravan_number(plain) AS with_point, caravan_number(translateUTF8(plain, ',.', '.,')) AS with_comma
        FROM (SELECT benchmark, entity_id, country, source FROM spelt LIMIT 1 BY benchmark, entity_id) AS e
        LEFT JOIN (SELECT benchmark, id AS entity_id, extra FROM extra_columns) AS extras USING (benchmark, entity_id)
        ARRAY JOIN arrayConcat(['country', 'source'], mapKeys(extra)) AS name, arrayConcat([toString(country), toString(source)], mapValues(extra)) AS cell
        ARRAY JOIN caravan_items(cell) AS item
        WHERE item != '' AND NOT startsWith(name, 'aliases_')
    ),
    -- A column has decimal points if all its cells can be read so, and otherwise decimal commas if they can be read so.
    binned AS
    (
        SELECT
            *, min(with_point IS NOT NULL OR caravan_is_missing(item)) OVER whole_column AS has_points,
            min(with_comma IS NOT NULL OR caravan_is_missing(item)) OVER whole_column AS has_commas,
            (has_points OR has_commas) AND NOT min(caravan_is_missing(item)) OVER whole_column AS holds_numbers,
            if(has_points, with_point, with_comma) AS number,
            if(holds_numbers, caravan_decade(number), NULL) AS level_from
        FROM cells
        WINDOW whole_column AS (PARTITION BY benchmark, name)
        QUALIFY NOT (holds_numbers AND number IS NULL)
    )
SELECT DISTINCT
    unit, benchmark, name, has(factors, name) AND culture != 'Foreign' AS is_factor, entity_id, type, lang, caravan_spelling_id(benchmark, lang, text) AS spelling_id, level_from,
    assumeNotNull(multiIf(
        NOT holds_numbers, if(name = 'country' AND usual_name != '', usual_name, item),
        level_from = 0, '0',
        concat(toString(level_from), ' to ', toString(caravan_decade(level_from * 10))))) AS level
FROM binned
LEFT JOIN (SELECT alias AS item, country AS usual_name FROM country_aliases FINAL) AS countries USING (item)
INNER JOIN (SELECT benchmark, entity_id, type, culture, lang, text FROM spelt) AS spellings USING (benchmark, entity_id)
INNER JOIN (SELECT unit, benchmark, factors FROM due) AS loaded USING (benchmark)
