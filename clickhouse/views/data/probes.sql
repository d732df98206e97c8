-- One row per model and prompt set that it has been asked: how far it has got. sealed says that every prompt is answered.
SELECT
    model, prompt_set, benchmark, version, task, selection, seed, prompts, answered, failed,
    toUInt64(prompts - answered - failed) AS pending, failed + pending AS unanswered, culture, reference_culture, created_at,
    toUInt8(answered = prompts) AS sealed, treatment
FROM (SELECT DISTINCT model, prompt_set FROM subscriptions) AS asked
INNER JOIN (SELECT * FROM prompt_set_rows FINAL) AS sets USING (prompt_set)
INNER JOIN (SELECT benchmark, version, culture, reference_culture FROM benchmark_loads FINAL) AS versions USING (benchmark, version)
LEFT JOIN
(
    SELECT model, prompt_set, countIf(empty(error)) AS answered, countIf(notEmpty(error)) AS failed FROM answers FINAL GROUP BY model, prompt_set
) AS totals USING (model, prompt_set)
