-- Which prompt sets are there, and which cultures and languages does each compare?
SELECT prompt_set, benchmark, version, task, selection, seed, prompts, culture, reference_culture, languages, scripts, created_at, treatment, untreated_set
FROM (SELECT * FROM prompt_set_rows FINAL) AS p
INNER JOIN (SELECT * FROM benchmark_loads FINAL) AS b USING (benchmark, version)
