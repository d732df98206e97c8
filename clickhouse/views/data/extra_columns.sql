-- One row per entity or context that has extra columns. id is its entity_id or context_id, and extra maps each column to its cell.
SELECT benchmark, id, extra
FROM extra_rows FINAL
WHERE (benchmark, version, extras) IN (SELECT benchmark, argMax(version, loaded_at), argMax(extras, loaded_at) FROM benchmark_loads GROUP BY benchmark)
