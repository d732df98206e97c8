-- How much better does a model extract the reference culture's entities (Table 3)?
-- A row per model, prompt set, type, language and score. Accuracies are percentages, and the gap is
-- the reference culture's less the other's, in points. A side with no answer is NULL, not zero.
SELECT
    model, prompt_set, benchmark, type, lang, score,
    sets.culture AS culture,
    sumIf(total, side = sets.culture) AS n,
    sumIf(hits, side = sets.culture) AS correct,
    100 * correct / nullIf(n, 0) AS accuracy,
    reference_culture,
    sumIf(total, side = reference_culture) AS reference_n,
    sumIf(hits, side = reference_culture) AS reference_correct,
    100 * reference_correct / nullIf(reference_n, 0) AS reference_accuracy,
    reference_accuracy - accuracy AS gap,
    unanswered
FROM
(
    SELECT model, prompt_set, type, lang, side, total, score, hits
    FROM
    (
        SELECT model, prompt_set, type, lang, culture AS side, count() AS total, [sum(exact), sum(lenient), sum(contains)] AS sums
        FROM qa_answers
        GROUP BY model, prompt_set, type, lang, side
    )
    ARRAY JOIN ['exact', 'lenient', 'contains'] AS score, sums AS hits
) AS cells
INNER JOIN probes AS sets USING (model, prompt_set)
GROUP BY model, prompt_set, benchmark, type, lang, score, sets.culture, reference_culture, unanswered
