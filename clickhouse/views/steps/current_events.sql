-- What has happened to each source since its corpus was last dropped?
SELECT * FROM source_events WHERE (corpus, generation) NOT IN (SELECT corpus, generation FROM dropped_generations)
