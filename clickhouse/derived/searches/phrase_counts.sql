-- One row per corpus and phrase of caravan find: how often it occurs, and in how many documents. n_documents is under the search's rule.
-- It is from the latest search that has the phrase.
CREATE TABLE phrase_counts
(
    corpus           LowCardinality(String),
    lang             String,
    normalization    String,
    text             String,
    n_substring      UInt64,
    n_word           UInt64,
    n_clitic         UInt64,
    n_documents      UInt64,
    rule             String,
    corpus_documents UInt64,
    corpus_words     UInt64,
    corpus_complete  UInt8,
    search           LowCardinality(String)
)
ORDER BY text;

INSERT INTO phrase_counts
SELECT
    unit, corpus, lang, normalization, text, n_substring, n_word, n_clitic, n_documents, rule,
    documents AS corpus_documents, words AS corpus_words, complete AS corpus_complete, search
FROM
(
    SELECT corpus, search, text, n_substring, n_word, n_clitic, n_documents, documents, words
    FROM (SELECT * FROM current_totals WHERE search IN (SELECT search FROM due) AND documents > 0)
    ARRAY JOIN text, n_substring, n_word, n_clitic, n_documents
) AS totals
INNER JOIN (SELECT unit, corpus, search, lang, normalization, rule, complete, arrayJoin(shown_phrases) AS text FROM due) AS shown USING (corpus, search, text)
