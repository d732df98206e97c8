-- One row per entity and language of the loaded benchmarks (Table 2).
SELECT benchmark, entity_id, type, culture, country, lang, text, source, type_word
FROM entity_rows FINAL
WHERE (benchmark, version) IN (SELECT benchmark, argMax(version, loaded_at) FROM benchmark_loads GROUP BY benchmark)
