-- One row per loaded benchmark, with its version, its languages and its cultures.
SELECT benchmark, version, languages, culture, reference_culture, loaded_at
FROM benchmark_loads
ORDER BY benchmark, loaded_at DESC
LIMIT 1 BY benchmark
