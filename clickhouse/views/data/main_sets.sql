-- Which of a model's prompt sets does the report show, for each task, type and language? Sets of the loaded version come first, and of
-- those the ones worded as the task now is. Then, by purpose:
--   sample  a random sample, with both cultures drawn alike
--   wide    the random sample with the most entities, for the analyses by frequency and the like
--   top     a --top set if there is one, for the analyses by country
-- and then the one with the most answers. A --top set is no random sample, so it serves only its own purpose.
SELECT model, benchmark, task, type, lang, purpose, prompt_set
FROM
(
    SELECT model, prompt_set, type, lang, count() AS entities, sum(n) AS answers
    FROM summaries
    WHERE task IN (SELECT task FROM tasks WHERE ask != 'tokenize' OR notEmpty(scores))
    GROUP BY model, prompt_set, type, lang
) AS sizes
INNER JOIN prompt_sets AS sets USING (prompt_set)
ARRAY JOIN ['sample', 'wide', 'top'] AS purpose
WHERE purpose = 'top' OR NOT JSONHas(selection, 'top')
ORDER BY
    (benchmark, version) IN (SELECT benchmark, version FROM benchmarks) DESC,
    prompt_set NOT IN (SELECT prompt_set FROM reworded_sets) DESC,
    multiIf(purpose = 'sample', NOT JSONHas(selection, 'reference_sample'), purpose = 'top', JSONHas(selection, 'top'), 0) DESC,
    if(purpose = 'sample', 0, entities) DESC, answers DESC, prompt_set
LIMIT 1 BY model, benchmark, task, type, lang, purpose
