-- Which prompt sets has each model been asked, and how far has it got?
SELECT
    model, prompt_set, benchmark, version, task, selection, seed, prompts, answered, failed,
    toUInt64(prompts - answered - failed) AS pending, failed + pending AS unanswered, culture, reference_culture, created_at
FROM (SELECT DISTINCT model, prompt_set FROM subscriptions) AS s
INNER JOIN (SELECT * FROM prompt_set_rows FINAL) AS p USING (prompt_set)
INNER JOIN (SELECT * FROM benchmark_loads FINAL) AS b USING (benchmark, version)
LEFT JOIN
(
    SELECT model, prompt_set, countIf(error = '') AS answered, countIf(error != '') AS failed
    FROM answers FINAL
    GROUP BY model, prompt_set
) AS a USING (model, prompt_set)
