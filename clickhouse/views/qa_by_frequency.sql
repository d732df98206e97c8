-- How does QA accuracy change with how often an entity occurs in a corpus (Figures 3 and 14)?
-- A row per model, prompt set, corpus, normalization, counting rule, score, language, culture, type and bin.
-- The bin is floor(log10(count)): -1 for a count of zero, and 6 from a million up. Accuracy is a percentage.
SELECT
    model, prompt_set, benchmark, corpus, normalization, rule, score, lang, culture, type, bin,
    ['0', '1-9', '10-99', '100-999', '1k-10k', '10k-100k', '100k-1M', '1M+'][bin + 2] AS frequency,
    entities, n, correct, 100 * correct / n AS accuracy, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, corpus, normalization, rule, lang, culture, type, corpus_complete,
        -- Digits, because a floating-point logarithm can fall just short of a whole number.
        toInt8(if(occurrences = 0, -1, least(length(toString(occurrences)) - 1, 6))) AS bin,
        count() AS entities, sum(total) AS n, sumForEach(sums) AS correct_by_score
    FROM
    (
        SELECT model, prompt_set, benchmark, entity_id, type, culture, lang, text, count() AS total, [sum(exact), sum(lenient), sum(contains)] AS sums
        FROM qa_answers
        GROUP BY model, prompt_set, benchmark, entity_id, type, culture, lang, text
    ) AS by_entity
    INNER JOIN spelling_counts USING (benchmark, lang, text)
    ARRAY JOIN ['word', 'clitic', 'substring'] AS rule, [n_word, n_clitic, n_substring] AS occurrences
    GROUP BY model, prompt_set, benchmark, corpus, normalization, rule, lang, culture, type, corpus_complete, bin
) AS bins
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
ARRAY JOIN ['exact', 'lenient', 'contains'] AS score, correct_by_score AS correct
