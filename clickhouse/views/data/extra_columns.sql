-- What other columns do the entities and contexts have? id is an entity_id or a context_id, and extra maps each column to its cell.
SELECT benchmark, id, extra
FROM extra_rows FINAL
WHERE (benchmark, version, extras) IN (SELECT benchmark, argMax(version, loaded_at), argMax(extras, loaded_at) FROM benchmark_loads GROUP BY benchmark)
