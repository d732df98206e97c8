-- How much better does a token classifier recognise the reference culture's entities (Tables 3, 8 and 9)?
-- Span F1 in percent, without the entities seen in fine-tuning: n is the prompts that remain, and seen those left out.
-- A row per model, prompt set, type and language. The gap is the reference culture's F1 less the other's.
SELECT
    model, prompt_set, benchmark, type, lang,
    sets.culture AS culture,
    sumIf(gold, side = sets.culture) AS n,
    sumIf(left_out, side = sets.culture) AS seen,
    200 * sumIf(hits, side = sets.culture) / nullIf(sumIf(gold + found, side = sets.culture), 0) AS f1,
    reference_culture,
    sumIf(gold, side = reference_culture) AS reference_n,
    sumIf(left_out, side = reference_culture) AS reference_seen,
    200 * sumIf(hits, side = reference_culture) / nullIf(sumIf(gold + found, side = reference_culture), 0) AS reference_f1,
    reference_f1 - f1 AS gap,
    unanswered
FROM
(
    SELECT
        model, prompt_set, type, lang, culture AS side,
        countIf(NOT r.seen) AS gold, countIf(r.seen) AS left_out, sumIf(predicted, NOT r.seen) AS found, sumIf(correct, NOT r.seen) AS hits
    FROM ner_results AS r
    GROUP BY model, prompt_set, type, lang, side
) AS cells
INNER JOIN probes AS sets USING (model, prompt_set)
GROUP BY model, prompt_set, benchmark, type, lang, sets.culture, reference_culture, unanswered
