-- How often does each spelling occur in each corpus of its own language? counts is word, clitic and substring.
-- Parameter: normalization.
SELECT
    benchmark, lang, text, caravan_spelling_id(benchmark, lang, text) AS spelling_id, corpus,
    [n_word, n_clitic, n_substring] AS counts, words AS corpus_words, complete AS corpus_complete
FROM (SELECT * FROM counted_corpora WHERE normalization = caravan_normalization({normalization:String}) AND corpus_lang = lang)
ARRAY JOIN text, n_word, n_clitic, n_substring
