-- One row per corpus and phrase: the search that the views show for it. That is the latest to be asked, of those that have read something.
SELECT corpus, lang, normalization, text, search, rule, passages
FROM search_rows FINAL ARRAY JOIN phrases AS text
WHERE (corpus, generation, search) IN (SELECT corpus, generation, search FROM searched_shards)
ORDER BY asked_at DESC
LIMIT 1 BY corpus, lang, normalization, text
