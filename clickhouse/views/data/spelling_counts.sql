-- One row per spelling that was looked for, corpus and normalization: how often it occurs. What was neither counted nor imported is NULL.
WITH
    totals AS
    (
        SELECT
            * EXCEPT (n_documents, n_documents_clitic), notEmpty(n_documents) AS has_documents,
            arrayResize(n_documents, length(text)) AS by_word, arrayResize(n_documents_clitic, length(text)) AS by_clitic,
            (corpus, benchmark, lang, normalization, shard_digest) IN
                (SELECT corpus, benchmark, lang, normalization, shard_digest FROM counted_corpora WHERE complete) AS is_complete
        FROM current_totals
        WHERE (documents > 0 OR notEmpty(imported)) AND search = ''
    )
SELECT
    benchmark, lang, text, corpus, normalization,
    caravan_count_under('substring', imported, spelt.n_substring) AS n_substring,
    caravan_count_under('word', imported, spelt.n_word) AS n_word,
    caravan_count_under('clitic', imported, spelt.n_clitic) AS n_clitic,
    if(empty(imported), words, nullIf(words, 0)) AS corpus_words, toUInt8(is_complete) AS corpus_complete, unit AS corpus_unit,
    if(has_documents, by_word, NULL) AS n_documents, if(has_documents AND empty(imported), by_clitic, NULL) AS n_documents_clitic,
    nullIf(documents, 0) AS corpus_documents, n_aliases
FROM
(
    SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id
    FROM totals
    ARRAY JOIN text, n_substring, n_word, n_clitic, by_word, by_clitic
    WHERE (benchmark, dictionary, text) NOT IN (SELECT benchmark, dictionary, term FROM alias_terms WHERE NOT is_name)
) AS spelt
LEFT JOIN
(
    SELECT spelling_id, corpus, normalization, toNullable(occurrences) AS n_aliases FROM frequencies WHERE rule = 'aliases'
) AS aliased USING (spelling_id, corpus, normalization)
