-- Which entities are there? A row per entity and language (Table 2).
SELECT benchmark, entity_id, type, culture, country, lang, text, source, type_word
FROM entity_rows FINAL
WHERE (benchmark, version) IN (SELECT benchmark, version FROM benchmarks)
