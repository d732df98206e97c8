-- One row per spelling, normalization and counting rule: how often it occurs in all the corpora of other languages together (section 4.3).
-- A spelling that one of those corpora was not searched for has no row.
CREATE TABLE overlaps
(
    benchmark       LowCardinality(String),
    lang            LowCardinality(String),
    normalization   LowCardinality(String),
    rule            LowCardinality(String),
    spelling_id     UInt64,
    count_key       UInt64,
    corpora         Array(LowCardinality(String)),
    occurrences     UInt64 CODEC(T64, LZ4),
    corpus_words    UInt64, -- 0 if that of any corpus is not known.
    corpus_complete UInt8
)
ORDER BY (normalization, rule);

INSERT INTO overlaps
SELECT unit, benchmark, lang, normalization, rule, spelling_id, count_key, corpora, occurrences, corpus_words, corpus_complete
FROM
(
    SELECT benchmark, lang, normalization, rule, spelling_id, count_key, sum(f.occurrences) AS occurrences, count() AS searched
    FROM frequencies AS f
    WHERE is_own_language = 0 AND (benchmark, lang, normalization) IN (SELECT benchmark, lang, normalization FROM due)
    GROUP BY benchmark, lang, normalization, rule, spelling_id, count_key
) AS sums
INNER JOIN due USING (benchmark, lang, normalization)
WHERE searched = length(corpora)
