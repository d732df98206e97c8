-- One row per corpus, normalization, counting rule and spelling that was looked for: how often it occurs.
-- The rule 'default' repeats the language's own. A corpus has the rule 'documents' only if all its shards were counted so.
CREATE TABLE frequencies
(
    benchmark       LowCardinality(String),
    corpus          LowCardinality(String),
    lang            LowCardinality(String),
    is_own_language UInt8,                  -- The corpus is in the language of the spellings.
    normalization   LowCardinality(String),
    rule            LowCardinality(String),
    spelling_id     UInt64,
    occurrences     UInt64 CODEC(T64, LZ4),
    corpus_words    UInt64,
    corpus_complete UInt8
)
ORDER BY (normalization, rule, is_own_language, corpus);

INSERT INTO frequencies
WITH
    totals AS
    (
        SELECT corpus, benchmark, lang, normalization, text, n_word, n_clitic, n_substring, n_documents, n_documents_clitic
        FROM current_totals
        WHERE (corpus, benchmark, lang, normalization) IN (SELECT corpus, benchmark, lang, normalization FROM due)
    ),
    by_rule AS
    (
        SELECT
            unit, benchmark, corpus, lang, corpus_lang = lang AS is_own_language, normalization, rule, words AS corpus_words, complete AS corpus_complete,
            spelling_ids,
            multiIf(
                counted_as = 'word', n_word,
                counted_as = 'clitic', n_clitic,
                counted_as = 'substring', n_substring,
                own_rule = 'word', n_documents,
                n_documents_clitic) AS counts,
            if(rule = 'default', own_rule, rule) AS counted_as
        FROM
        (
            SELECT *, caravan_default_rule(lang) AS own_rule, arrayMap(spelling -> caravan_spelling_id(benchmark, lang, spelling), text) AS spelling_ids
            FROM totals
        ) AS spelt
        INNER JOIN counted_corpora USING (corpus, benchmark, lang, normalization)
        ARRAY JOIN ['default', 'word', 'clitic', 'substring', 'documents'] AS rule
        WHERE rule != 'documents' OR has_documents
    )
SELECT unit, benchmark, corpus, lang, is_own_language, normalization, rule, spelling_id, occurrences, corpus_words, corpus_complete
FROM by_rule
ARRAY JOIN spelling_ids AS spelling_id, counts AS occurrences
