-- How much better does a tagger recognise the reference culture's entities (Tables 3, 8 and 9)? One row per row of gaps, under span F1.
-- The entities that it saw in fine-tuning are left out: n is the prompts that remain, and seen those that were left out.
WITH
    left_out AS
    (
        SELECT
            model, prompt_set, benchmark, type, lang, group AS culture, reference_culture, unanswered,
            sumIf(answers, e.seen AND caravan_side(e.culture, group, reference_culture) = 'group') AS seen,
            sumIf(answers, e.seen AND caravan_side(e.culture, group, reference_culture) = 'reference') AS reference_seen
        FROM (SELECT * FROM asked_entities WHERE task = 'ner' AND treatment = '') AS e
        INNER JOIN (SELECT model, prompt_set, arrayJoin(groups) AS group, reference_culture, unanswered FROM runs) AS compared USING (model, prompt_set)
        WHERE (model, type) IN (SELECT model, type FROM ner_labels FINAL WHERE label != '')
        GROUP BY model, prompt_set, benchmark, type, lang, group, reference_culture, unanswered
    )
SELECT
    model, prompt_set, benchmark, type, lang, culture, n, seen, value AS f1, low, high,
    reference_culture, reference_n, reference_seen, reference_value AS reference_f1, reference_low, reference_high,
    gap, gap_low, gap_high, caravan_thin(least(spellings, reference_spellings)) AS thin, unanswered
FROM left_out
LEFT JOIN (SELECT * EXCEPT (benchmark, reference_culture, thin, unanswered) FROM gaps(score = 'f1')) AS g USING (model, prompt_set, type, lang, culture)
