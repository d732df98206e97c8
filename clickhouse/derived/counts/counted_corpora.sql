-- One row per corpus, benchmark, language of the spellings and normalization that has counts: how large it is, and whether it is complete.
CREATE TABLE counted_corpora
(
    benchmark     LowCardinality(String),
    corpus        LowCardinality(String),
    corpus_lang   LowCardinality(String),
    lang          LowCardinality(String),
    normalization LowCardinality(String),
    complete      UInt8,
    rules         Array(String), -- The counting rules that it has counts under.
    paired_column String,        -- The column that its pairs are of, if it has any.
    pairing       String,
    dictionary    String,
    checksum      UInt64,        -- Of the aliases.
    words         UInt64,        -- 0 if it is not known.
    bytes         UInt64,
    shard_digest  String,
    -- Where one corpus must stand for its language, it is the first by this: the largest in bytes. Imported counts have no bytes, so they come last, in order of words.
    size_order    Tuple(Int64, Int64, String)
)
ORDER BY (benchmark, corpus);

INSERT INTO counted_corpora
SELECT
    due.unit AS unit, benchmark, corpus, corpus_lang, lang, normalization, complete, words, bytes, shard_digest, dictionary, pairing, paired_column, checksums[lang] AS checksum,
    (-toInt64(bytes), -toInt64(if(bytes = 0, words, 0)), corpus) AS size_order,
    -- A rule with aliases needs counts for the aliases that the benchmark now has.
    notEmpty(checksums) AND (checksum = 0 OR (dictionary, checksum) IN (SELECT dictionary, checksum FROM alias_terms)) AS has_aliases,
    arrayConcat(
        ['default', 'word', 'clitic', 'substring'],
        if(has_documents, ['documents'], []),
        if(has_aliases, ['aliases'], []),
        if(paired_column != '', ['pairs', 'pair_sentences'], []),
        if(pairs_have_aliases AND alias_checksum = checksum, ['pairs_aliases', 'pair_sentences_aliases'], [])) AS counted_rules,
    if(empty(imported), counted_rules, arrayConcat(imported, if(has(imported, caravan_default_rule(lang)), ['default'], []))) AS rules
FROM (SELECT * FROM corpora WHERE corpus IN (SELECT corpus FROM due)) AS coverage
INNER JOIN due USING (corpus, benchmark, lang, normalization)
INNER JOIN
(
    SELECT corpus, benchmark, lang, normalization, dictionary, shard_digest, pairing, notEmpty(n_documents) AS has_documents FROM current_totals
) AS totals USING (corpus, benchmark, lang, normalization)
LEFT JOIN
(
    SELECT DISTINCT pairing, paired_column, alias_checksum, notEmpty(text_aliases) OR notEmpty(other_aliases) AS pairs_have_aliases FROM pairings
) AS paired USING (pairing)
LEFT JOIN (SELECT benchmark, maxMap(map(toString(lang), checksum)) AS checksums FROM ({{template "spelling_aliases"}}) GROUP BY benchmark) AS aliased USING (benchmark)
