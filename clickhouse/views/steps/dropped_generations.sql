-- Which generations of each corpus have been dropped? Their rows are never read.
SELECT corpus, arrayJoin(range(current)) AS generation
FROM (SELECT corpus, max(generation) AS current FROM corpus_generations GROUP BY corpus)
