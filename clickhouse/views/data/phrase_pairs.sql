-- One row per corpus, phrase and other phrase that --with named: how many documents hold both. It is from the latest search that has the pair, and zeros are here.
SELECT corpus, lang, normalization, text, other, n_documents, search
FROM
(
    SELECT corpus, lang, normalization, search, text, other
    FROM search_rows FINAL ARRAY JOIN others AS other ARRAY JOIN phrases AS text
    WHERE text != other AND (corpus, generation, search) IN (SELECT corpus, generation, search FROM searched_shards)
    ORDER BY asked_at DESC
    LIMIT 1 BY corpus, lang, normalization, text, other
) AS asked
LEFT JOIN (SELECT corpus, search, text, label AS other, n_documents FROM search_ties WHERE is_pair) AS found USING (corpus, search, text, other)
