-- One row per spelling, normalization and counting rule: how often it occurs in all the corpora of other languages together (section 4.3).
-- A spelling that one of those corpora was not searched for has no row.
SELECT benchmark, lang, normalization, rule, spelling_id, corpora, occurrences, corpus_words, corpus_complete
FROM
(
    SELECT benchmark, lang, normalization, rule, spelling_id, sum(f.occurrences) AS occurrences, count() AS searched
    FROM frequencies AS f
    WHERE is_own_language = 0
    GROUP BY benchmark, lang, normalization, rule, spelling_id
) AS sums
INNER JOIN
(
    SELECT
        benchmark, lang, normalization, arraySort(groupArray(toString(corpus))) AS corpora, count() AS searched,
        sum(words) AS corpus_words, min(complete) AS corpus_complete
    FROM counted_corpora
    WHERE corpus_lang != lang
    GROUP BY benchmark, lang, normalization
) AS others USING (benchmark, lang, normalization, searched)
