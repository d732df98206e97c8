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
    has_aliases   UInt8, -- The benchmark has aliases, and the corpus was counted for those that it now has.
    dictionary    String,
    checksum      UInt64, -- Of the aliases.
    words         UInt64,
    bytes         UInt64,
    shard_digest  String
)
ORDER BY (benchmark, corpus);

INSERT INTO counted_corpora
SELECT
    due.unit AS unit, benchmark, corpus, corpus_lang, lang, normalization, complete, has_documents, words, bytes, shard_digest, dictionary,
    checksums[lang] AS checksum, notEmpty(checksums) AND (checksum = 0 OR (dictionary, checksum) IN (SELECT dictionary, checksum FROM alias_terms)) AS has_aliases
FROM (SELECT * FROM corpora WHERE corpus IN (SELECT corpus FROM due)) AS coverage
INNER JOIN due USING (corpus, benchmark, lang, normalization)
INNER JOIN
(
    SELECT corpus, benchmark, lang, normalization, dictionary, shard_digest, notEmpty(n_documents) AS has_documents FROM current_totals
) AS totals USING (corpus, benchmark, lang, normalization)
LEFT JOIN (SELECT benchmark, maxMap(map(toString(lang), checksum)) AS checksums FROM spelling_aliases GROUP BY benchmark) AS aliased USING (benchmark)
