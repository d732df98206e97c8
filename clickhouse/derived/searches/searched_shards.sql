-- One row per search and shard that it has read. A shard that several sources have is here once, under the first of their names.
SELECT corpus, generation, search, content_hash, argMax(e.job, e.source) AS job, min(e.source) AS source
FROM source_events AS e
WHERE event = 'counted' AND search != '' AND caravan_is_current(corpus, generation)
GROUP BY corpus, generation, search, content_hash
