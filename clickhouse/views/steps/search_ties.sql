-- How many documents have both a phrase and a label, in each search? A shard that does not list a label may yet have it up to its floor.
SELECT corpus, search, text, is_pair, label, sum(n) AS n_documents, toUInt64(n_documents + any(floors) - sum(floor)) AS n_documents_max, any(floors) AS unlisted_max
FROM
(
    SELECT corpus, search, text, is_pair, labels, n_documents AS counts, floor, sum(floor) OVER (PARTITION BY corpus, search, is_pair, text) AS floors
    FROM shard_ties FINAL
    WHERE (generation, job, content_hash) IN (SELECT generation, job, content_hash FROM searched_shards)
)
ARRAY JOIN labels AS label, counts AS n
GROUP BY corpus, search, text, is_pair, label
