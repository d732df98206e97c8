-- What are each corpus's totals? They are those of the latest edition of the spellings, since it was last dropped.
SELECT * FROM corpus_totals FINAL
WHERE (corpus, benchmark, lang, normalization, generation, edition) IN
(
    SELECT corpus, benchmark, lang, normalization, generation, max(edition)
    FROM corpus_totals
    WHERE (corpus, generation) NOT IN (SELECT corpus, generation FROM dropped_generations)
    GROUP BY corpus, benchmark, lang, normalization, generation
)
