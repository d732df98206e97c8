-- What are the published totals of each corpus that has any, as arrays, and are they of the whole corpus?
SELECT corpus, benchmark, corpus_lang, lang, normalization, dictionary, complete, words, text, n_word, n_clitic, n_substring
FROM (SELECT * FROM current_totals WHERE documents > 0) AS t
INNER JOIN (SELECT corpus, benchmark, lang, normalization, corpus_lang, complete FROM corpora) AS c USING (corpus, benchmark, lang, normalization)
SETTINGS query_plan_join_swap_table = 0
