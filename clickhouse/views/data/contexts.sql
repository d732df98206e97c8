-- Which contexts are there? A row per context and language (Table 1).
SELECT benchmark, context_id, task, type, lang, text
FROM context_rows FINAL
WHERE (benchmark, version) IN (SELECT benchmark, version FROM benchmarks)
