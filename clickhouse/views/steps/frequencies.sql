-- How often does each spelling occur in each corpus of its own language? counts is word, clitic, substring and, if they were counted, documents.
-- Parameter: normalization.
SELECT
    benchmark, lang, text, caravan_spelling_id(benchmark, lang, text) AS spelling_id, corpus,
    arrayResize([n_word, n_clitic, n_substring, n_documents], 3 + has_documents) AS counts, words AS corpus_words, complete AS corpus_complete
FROM (SELECT * FROM counted_corpora WHERE normalization = caravan_normalization({normalization:String}) AND corpus_lang = lang)
ARRAY JOIN text, n_word, n_clitic, n_substring, n_documents
