-- One row per spelling that was looked for, corpus and normalization: how often it occurs. Documents that were not counted are NULL.
WITH
    totals AS
    (
        SELECT
            * EXCEPT (n_documents, n_documents_clitic), notEmpty(n_documents) AS has_documents,
            arrayResize(n_documents, length(text)) AS by_word, arrayResize(n_documents_clitic, length(text)) AS by_clitic,
            (corpus, benchmark, lang, normalization, shard_digest) IN
                (SELECT corpus, benchmark, lang, normalization, shard_digest FROM counted_corpora WHERE complete) AS is_complete
        FROM current_totals
        WHERE documents > 0 AND search = ''
    )
SELECT
    benchmark, lang, text, corpus, normalization, n_substring, n_word, n_clitic,
    words AS corpus_words, toUInt8(is_complete) AS corpus_complete, unit AS corpus_unit,
    if(has_documents, by_word, NULL) AS n_documents, if(has_documents, by_clitic, NULL) AS n_documents_clitic, documents AS corpus_documents
FROM totals
ARRAY JOIN text, n_substring, n_word, n_clitic, by_word, by_clitic
