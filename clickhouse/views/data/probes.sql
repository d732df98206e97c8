-- Which prompt sets has each model been asked, and how far has it got?
SELECT
    model, prompt_set, benchmark, version, task, selection, seed, prompts, if(sealed, prompts, replied) AS answered, failed,
    toUInt64(prompts - answered - failed) AS pending, failed + pending AS unanswered, culture, reference_culture, created_at, sealed, treatment
FROM (SELECT DISTINCT model, prompt_set, toUInt8((model, prompt_set) IN (SELECT model, prompt_set FROM sealed)) AS sealed FROM subscriptions) AS s
INNER JOIN prompt_sets AS p USING (prompt_set)
LEFT JOIN
(
    SELECT model, prompt_set, countIf(error = '') AS replied, countIf(error != '') AS failed
    FROM answers FINAL
    WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
    GROUP BY model, prompt_set
) AS a USING (model, prompt_set)
