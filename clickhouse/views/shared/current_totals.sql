-- One row per corpus, benchmark or search, language and normalization: its totals, as arrays with an element for each spelling.
-- The arrays that start with pair_ have an element for each pair that occurs. One with an empty pair_text counts the documents that hold its value at all.
-- The totals are those for the spellings that were loaded last, since the corpus was last dropped.
SELECT * FROM corpus_totals FINAL
WHERE (corpus, benchmark, search, lang, normalization, generation, edition) IN
(
    SELECT corpus, benchmark, search, lang, normalization, generation, max(edition)
    FROM corpus_totals
    WHERE caravan_is_current(corpus, generation)
    GROUP BY corpus, benchmark, search, lang, normalization, generation
)
