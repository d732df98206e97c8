-- One row per prompt set, with the cultures and languages of its benchmark's version, and the hash of that version's latest extra columns.
-- is_reworded says that its task asked or expected something else when it was last probed on that benchmark.
SELECT
    prompt_set, benchmark, version, task, selection, seed, prompts, culture, reference_culture, languages, scripts, created_at, treatment, untreated_set, wording,
    groups, latest_extras,
    (task, benchmark) IN (SELECT task, benchmark FROM task_wordings)
        AND (task, benchmark, wording) NOT IN (SELECT task, benchmark, wording FROM task_wordings FINAL) AS is_reworded
FROM (SELECT * FROM prompt_set_rows FINAL) AS sets
INNER JOIN (SELECT * EXCEPT (extras), extras AS latest_extras FROM benchmark_loads FINAL) AS versions USING (benchmark, version)
