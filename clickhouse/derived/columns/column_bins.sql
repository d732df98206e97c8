-- One row per spelling, type, and column that its benchmark has as a factor: the spelling's bin. Spellings share a bin if their entities have the same levels.
-- The bins of a type and language are numbered from 1, the largest first.
CREATE TABLE column_bins
(
    benchmark   LowCardinality(String),
    type        LowCardinality(String),
    spelling_id UInt64,
    factor      LowCardinality(String),
    bin         UInt32
)
ORDER BY (benchmark, factor);

{{if exists "due WHERE notEmpty(factors)" -}}
INSERT INTO column_bins
WITH
    by_spelling AS
    (
        SELECT
            unit, benchmark, type, lang, caravan_spelling_id(benchmark, lang, text) AS spelling_id, name AS factor, arraySort(groupUniqArray(level)) AS levels,
            count() OVER (PARTITION BY unit, type, lang, factor, levels) AS size
        FROM (SELECT * FROM entities WHERE benchmark IN (SELECT benchmark FROM due WHERE notEmpty(factors)) AND culture != 'Foreign') AS e
        INNER JOIN (SELECT * FROM entity_levels WHERE (benchmark, name) IN (SELECT benchmark, arrayJoin(factors) FROM due)) AS l USING (benchmark, entity_id)
        GROUP BY unit, benchmark, type, lang, text, factor
    )
SELECT unit, benchmark, type, spelling_id, factor, dense_rank() OVER (PARTITION BY unit, type, lang, factor ORDER BY size DESC, levels) AS bin
FROM by_spelling
{{end}}
