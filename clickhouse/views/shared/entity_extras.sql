-- One row per version of a benchmark, entity that has extra columns, and language: those columns as they were last loaded, and its aliases in the language.
SELECT benchmark, version, entity_id, lang, text, extra, caravan_aliases(extra[concat('aliases_', replaceAll(lang, ' ', '_'))]) AS aliases
FROM (SELECT benchmark, version, entity_id, lang, text FROM entity_rows FINAL) AS spelt
INNER JOIN
(
    SELECT benchmark, version, id AS entity_id, extra FROM extra_rows FINAL WHERE (benchmark, version, extras) IN (SELECT benchmark, version, extras FROM benchmark_loads FINAL)
) AS cells USING (benchmark, version, entity_id)
