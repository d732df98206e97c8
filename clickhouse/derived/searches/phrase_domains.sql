-- One row per corpus, phrase and domain that has many documents with it. Each shard keeps only its leading domains, so the true number is
-- from n_documents to n_documents_max, and a domain that is not here has no more than unlisted_max. If that is 0, all is exact.
CREATE TABLE phrase_domains
(
    corpus          LowCardinality(String),
    lang            String,
    normalization   String,
    text            String,
    domain          String,
    n_documents     UInt64,
    n_documents_max UInt64,
    unlisted_max    UInt64,
    search          LowCardinality(String)
)
ORDER BY text;

INSERT INTO phrase_domains
SELECT unit, corpus, lang, normalization, text, label AS domain, n_documents, n_documents_max, unlisted_max, search
FROM (SELECT * FROM ({{template "search_ties"}}) WHERE NOT is_pair AND search IN (SELECT search FROM due)) AS ties
INNER JOIN (SELECT unit, corpus, search, lang, normalization, arrayJoin(shown_phrases) AS text FROM due) AS shown USING (corpus, search, text)
