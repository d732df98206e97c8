-- One row per context and language of the loaded benchmarks (Table 1).
SELECT benchmark, context_id, task, type, lang, text
FROM context_rows FINAL
WHERE (benchmark, version) IN (SELECT benchmark, argMax(version, loaded_at) FROM benchmark_loads GROUP BY benchmark)
