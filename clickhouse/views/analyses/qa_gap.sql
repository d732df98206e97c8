-- How much better does a model extract the reference culture's entities (Tables 3 and 5)? One row per row of gaps, under each of the three scores of QA.
SELECT
    model, prompt_set, benchmark, type, lang, score,
    culture, n, toUInt64(ifNull(round(value * n / 100), 0)) AS correct, value AS accuracy, low, high,
    reference_culture, reference_n, toUInt64(ifNull(round(reference_value * reference_n / 100), 0)) AS reference_correct,
    reference_value AS reference_accuracy, reference_low, reference_high, gap, gap_low, gap_high, thin, unanswered
FROM
(
    SELECT * FROM gaps(score = 'exact')
    UNION ALL SELECT * FROM gaps(score = 'lenient')
    UNION ALL SELECT * FROM gaps(score = 'contains')
)
