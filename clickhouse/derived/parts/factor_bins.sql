-- One row per run, type, culture, spelling, and way to measure a factor: the spelling's bin. What is not known of a spelling has no row.
-- A way is named by all that it depends on, as in the column "ways" of factor_choices.sql.
CREATE TEMPORARY TABLE factor_bins AS
WITH
    spellings AS (SELECT DISTINCT unit, model, type, lang, culture, text, spelling_id, sample_id FROM regressed_spellings),
    keyed AS
    (
        SELECT unit, type, lang, sample_id, caravan_count_key(rule, spelling_id, type, culture) AS count_key FROM spellings ARRAY JOIN ['default', 'pairs'] AS rule
    ),
    (SELECT groupUniqArray(benchmark) FROM due) AS benchmarks,
    -- In a column, spellings share a bin if their entities have the same levels.
    column_levels AS
    (
        SELECT benchmark, type, lang, name, spelling_id, arraySort(groupUniqArray(level)) AS levels, count() OVER (PARTITION BY benchmark, type, lang, name, levels) AS size
        FROM entity_levels
        WHERE is_factor AND has(benchmarks, benchmark)
        GROUP BY benchmark, type, lang, name, spelling_id
    )
SELECT unit, type, lang, sample_id, toLowCardinality(toString(('frequency', corpus, normalization, rule))) AS way, toInt16(caravan_bin(occurrences)) AS bin
FROM (SELECT corpus, normalization, rule, count_key, occurrences FROM frequencies WHERE is_own_language AND rule != 'default' AND has(benchmarks, benchmark)) AS counts
INNER JOIN keyed USING (count_key)
UNION ALL
SELECT unit, type, lang, sample_id, toString(('overlap', normalization, rule)), caravan_bin(occurrences)
FROM
(
    SELECT normalization, rule, count_key, occurrences FROM overlaps WHERE rule != 'default' AND spelling_id IN (SELECT spelling_id FROM spellings)
) AS counts
INNER JOIN keyed USING (count_key)
UNION ALL
SELECT unit, type, lang, sample_id, toString(('polysemy', polysemy)), polysemous
FROM (SELECT polysemy, spelling_id, type, polysemous FROM spelling_polysemy) AS flags
INNER JOIN spellings USING (spelling_id, type)
UNION ALL
SELECT unit, type, lang, sample_id, 'tokens', caravan_token_bin(n_tokens)
FROM (SELECT model, spelling_id, n_tokens FROM spelling_tokens WHERE model IN (SELECT model FROM due)) AS tokens
INNER JOIN spellings USING (model, spelling_id)
{{- if exists "due WHERE notEmpty(factors)"}}
UNION ALL
-- A column may have hundreds of levels, which would be too many to fit. So all but its 30 largest bins are one.
SELECT unit, type, lang, sample_id, toString(('column', name)), toInt16(least(bin, 31))
FROM (SELECT type, spelling_id, name, dense_rank() OVER (PARTITION BY benchmark, type, lang, name ORDER BY size DESC, levels) AS bin FROM column_levels) AS columns
INNER JOIN spellings USING (spelling_id, type)
{{- end}}
UNION ALL
SELECT unit, type, lang, sample_id, 'words', toInt16(least(countSubstrings(text, ' '), 3))
FROM spellings
