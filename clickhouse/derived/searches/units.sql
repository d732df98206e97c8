-- A unit is one search that has read something. The tables show a phrase, or a pair, from the latest search that has it.
-- So a search is built from the shards that it has read, and from those of each later search that has one of its phrases.
{{if exists "search_rows" -}}
WITH
    read AS (SELECT corpus, generation, search, sum(sipHash64(generation, job, content_hash, source)) AS shards FROM ({{template "searched_shards"}}) GROUP BY ALL),
    by_phrase AS
    (
        SELECT
            corpus, search, text, row_number() OVER latest_first = 1 AS is_shown,
            sum(sipHash64(text, search, shards)) OVER latest_first AS own_and_later_shards
        FROM (SELECT * FROM search_rows FINAL) AS asked
        INNER JOIN read USING (corpus, generation, search)
        ARRAY JOIN phrases AS text
        WINDOW latest_first AS (PARTITION BY corpus, lang, normalization, text ORDER BY asked_at DESC)
    )
SELECT
    sipHash64(corpus, search) AS unit, '' AS benchmark, corpus AS name, phrases * (passages + 1) AS size, sipHash64(shards, documents, complete) AS inputs,
    corpus, search, lang, normalization, rule, passages, complete, shown_phrases
FROM (SELECT corpus, search, groupArrayIf(text, is_shown) AS shown_phrases, sum(own_and_later_shards) AS shards FROM by_phrase GROUP BY corpus, search) AS shown
INNER JOIN searches USING (corpus, search)
{{end}}
