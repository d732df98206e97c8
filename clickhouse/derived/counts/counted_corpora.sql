-- One row per corpus, benchmark, language of the spellings and normalization that has counts: how large it is, and whether it is complete.
CREATE TABLE counted_corpora
(
    benchmark     LowCardinality(String),
    corpus        LowCardinality(String),
    corpus_lang   LowCardinality(String),
    lang          LowCardinality(String),
    normalization LowCardinality(String),
    complete      UInt8,
    has_documents UInt8,
    words         UInt64,
    bytes         UInt64,
    shard_digest  String
)
ORDER BY (benchmark, corpus);

INSERT INTO counted_corpora
SELECT due.unit AS unit, benchmark, corpus, corpus_lang, lang, normalization, complete, has_documents, words, bytes, shard_digest
FROM (SELECT * FROM corpora WHERE corpus IN (SELECT corpus FROM due)) AS coverage
INNER JOIN due USING (corpus, benchmark, lang, normalization)
INNER JOIN
(
    SELECT corpus, benchmark, lang, normalization, shard_digest, notEmpty(n_documents) AS has_documents FROM current_totals
) AS totals USING (corpus, benchmark, lang, normalization)
