-- One row per search, phrase and label, which is a domain or another phrase: how many documents have both.
-- A shard lists only its leading labels. One that it does not list may yet have as many documents there as the shard's floor.
SELECT corpus, search, text, is_pair, label, sum(n) AS n_documents, toUInt64(n_documents + any(floors) - sum(floor)) AS n_documents_max, any(floors) AS unlisted_max
FROM
(
    SELECT corpus, search, text, is_pair, labels, n_documents AS counts, floor, sum(floor) OVER (PARTITION BY corpus, search, is_pair, text) AS floors
    FROM shard_ties FINAL
    WHERE (generation, job, content_hash) IN (SELECT generation, job, content_hash FROM ({{template "searched_shards"}}))
)
ARRAY JOIN labels AS label, counts AS n
GROUP BY corpus, search, text, is_pair, label
