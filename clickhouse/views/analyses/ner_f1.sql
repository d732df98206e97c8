-- How much better does a token classifier recognise the reference culture's entities (Tables 3, 8 and 9)?
-- gaps under span F1, without the entities seen in fine-tuning: n is the prompts that remain, and seen those left out.
SELECT
    model, prompt_set, benchmark, type, lang, culture, n, seen, value AS f1, low, high,
    reference_culture, reference_n, reference_seen, reference_value AS reference_f1, reference_low, reference_high,
    gap, gap_low, gap_high, caravan_thin(least(spellings, reference_spellings)) AS thin, unanswered
FROM
(
    SELECT model, prompt_set, type, lang, sumIf(asked[1], e.seen AND NOT is_reference) AS seen, sumIf(asked[1], e.seen AND is_reference) AS reference_seen
    FROM scored_entities AS e
    WHERE task = 'ner' AND notEmpty(asked)
    GROUP BY model, prompt_set, type, lang
) AS left_out
INNER JOIN probes AS sets USING (model, prompt_set)
LEFT JOIN (SELECT * EXCEPT (benchmark, culture, reference_culture, thin, unanswered) FROM fixed_gaps(score = 'f1')) AS g USING (model, prompt_set, type, lang)
