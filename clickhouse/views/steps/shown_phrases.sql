-- Which search stands for each phrase? It is the latest to be asked, of those that have read something.
SELECT corpus, lang, normalization, text, search, rule, passages
FROM current_searches ARRAY JOIN phrases AS text
WHERE (corpus, search) IN (SELECT corpus, search FROM searched_shards)
ORDER BY asked_at DESC
LIMIT 1 BY corpus, lang, normalization, text
