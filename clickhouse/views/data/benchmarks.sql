-- One row per loaded benchmark. groups are the cultures that are set against reference_culture, or each against all the others if that is empty.
-- culture is the group, if there is only one. extras is a hash of the extra columns, and factors lists those that a gap is divided among.
SELECT benchmark, version, languages, culture, reference_culture, loaded_at, groups, factors, extras
FROM benchmark_loads
ORDER BY benchmark, loaded_at DESC
LIMIT 1 BY benchmark
