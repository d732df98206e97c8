-- Which shards has each search read? One that several sources have is here once, under the first of their names.
SELECT corpus, generation, substring(benchmark, 2) AS search, content_hash, argMax(e.job, e.source) AS job, min(e.source) AS source
FROM current_events AS e
WHERE event = 'counted' AND caravan_is_search(benchmark)
GROUP BY corpus, generation, search, content_hash
