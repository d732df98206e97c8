-- A unit is one search. It is built from the shards that it has read, and from which of its phrases no later search has.
{{if exists "search_rows" -}}
SELECT sipHash64(corpus, search) AS unit, '' AS benchmark, corpus AS name, size, sipHash64(phrases, shards) AS inputs, corpus, search
FROM
(
    SELECT corpus, search, sum(passages) AS size, sum(sipHash64(text)) AS phrases FROM shown_phrases GROUP BY corpus, search
) AS shown
INNER JOIN
(
    SELECT corpus, search, sum(sipHash64(generation, job, content_hash, source)) AS shards FROM searched_shards GROUP BY corpus, search
) AS read USING (corpus, search)
{{end}}
