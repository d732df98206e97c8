-- Which searches have been asked of each corpus since it was last dropped?
SELECT * FROM search_rows FINAL WHERE (corpus, generation) NOT IN (SELECT corpus, generation FROM dropped_generations)
