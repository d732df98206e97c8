-- A unit is one benchmark. It is built from its runs, the version that is loaded, and how each task is now worded.
SELECT
    sipHash64(benchmark) AS unit, benchmark, '' AS name, toUInt64(1000) AS size, sipHash64(run_builds, version, sets) AS inputs
FROM (SELECT benchmark, sum(sipHash64(unit, build)) AS run_builds FROM builds FINAL WHERE stage = 'answers' AND NOT is_gone GROUP BY benchmark) AS asked
LEFT JOIN benchmarks USING (benchmark)
LEFT JOIN
(
    SELECT benchmark, sum(sipHash64(prompt_set, caravan_is_reworded(task, benchmark, wording))) AS sets FROM prompt_set_rows FINAL GROUP BY benchmark
) AS worded USING (benchmark)
