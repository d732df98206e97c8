-- How many documents hold both a phrase and another, which --with named? Each pair is from the latest search that has it, and zeros are here.
SELECT corpus, lang, normalization, text, other, n_documents, search
FROM
(
    SELECT corpus, lang, normalization, search, text, other
    FROM current_searches ARRAY JOIN others AS other ARRAY JOIN phrases AS text
    WHERE text != other AND (corpus, search) IN (SELECT corpus, search FROM searched_shards)
    ORDER BY asked_at DESC
    LIMIT 1 BY corpus, lang, normalization, text, other
) AS asked
LEFT JOIN (SELECT corpus, search, text, label AS other, n_documents FROM search_ties WHERE is_pair) AS found USING (corpus, search, text, other)
