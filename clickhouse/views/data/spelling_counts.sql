-- How often does each spelling occur in each corpus? A row per spelling that was looked for. Documents that were not counted are NULL.
SELECT
    benchmark, lang, text, corpus, normalization, n_substring, n_word, n_clitic,
    words AS corpus_words,
    toUInt8((corpus, benchmark, lang, normalization) IN (SELECT corpus, benchmark, lang, normalization FROM corpora WHERE complete)) AS corpus_complete,
    unit AS corpus_unit,
    if(has_documents, by_word, NULL) AS n_documents, if(has_documents, by_clitic, NULL) AS n_documents_clitic, documents AS corpus_documents
FROM
(
    SELECT * EXCEPT (n_documents, n_documents_clitic), notEmpty(n_documents) AS has_documents,
        arrayResize(n_documents, length(text)) AS by_word, arrayResize(n_documents_clitic, length(text)) AS by_clitic
    FROM current_totals
    WHERE documents > 0 AND NOT caravan_is_search(benchmark)
)
ARRAY JOIN text, n_substring, n_word, n_clitic, by_word, by_clitic
