-- One row per context and language of the loaded benchmarks (Table 1). culture is the one that it calls for, if it names one.
SELECT benchmark, context_id, task, type, lang, text, culture
FROM context_rows FINAL
WHERE (benchmark, version) IN (SELECT benchmark, argMax(version, loaded_at) FROM benchmark_loads GROUP BY benchmark)
