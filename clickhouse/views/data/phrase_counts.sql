-- One row per corpus and phrase of caravan find: how often it occurs, and in how many documents. n_documents is under the search's rule.
SELECT
    corpus, lang, normalization, text, n_substring, n_word, n_clitic, n_documents, rule,
    t.documents AS corpus_documents, t.words AS corpus_words, complete AS corpus_complete, search
FROM
(
    SELECT corpus, search, text, n_substring, n_word, n_clitic, n_documents, documents, words
    FROM (SELECT * FROM current_totals WHERE search != '' AND documents > 0)
    ARRAY JOIN text, n_substring, n_word, n_clitic, n_documents
) AS t
INNER JOIN shown_phrases AS shown USING (corpus, search, text)
INNER JOIN (SELECT corpus, search, complete FROM searches) AS q USING (corpus, search)
