-- One row per corpus, phrase and other phrase that --with named: how many documents hold both. It is from the latest search that has the pair, and zeros are here.
CREATE TABLE phrase_pairs
(
    corpus        LowCardinality(String),
    lang          String,
    normalization String,
    text          String,
    other         String,
    n_documents   UInt64,
    search        LowCardinality(String)
)
ORDER BY text;

{{if exists "search_rows WHERE notEmpty(others)" -}}
INSERT INTO phrase_pairs
WITH
    latest AS
    (
        SELECT corpus, lang, normalization, search, text, other
        FROM search_rows FINAL ARRAY JOIN others AS other ARRAY JOIN phrases AS text
        WHERE text != other AND (corpus, generation, search) IN (SELECT corpus, generation, search FROM ({{template "searched_shards"}}))
        ORDER BY asked_at DESC
        LIMIT 1 BY corpus, lang, normalization, text, other
    ),
    found AS (SELECT corpus, search, text, label AS other, n_documents FROM ({{template "search_ties"}}) WHERE is_pair AND search IN (SELECT search FROM due))
SELECT unit, corpus, lang, normalization, text, other, n_documents, search
FROM latest
INNER JOIN (SELECT unit, corpus, search FROM due) AS building USING (corpus, search)
LEFT JOIN found USING (corpus, search, text, other)
{{end}}
