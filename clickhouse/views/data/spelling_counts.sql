-- How often does each spelling occur in each corpus? A row per spelling that was looked for.
SELECT
    benchmark, lang, text, corpus, normalization, n_substring, n_word, n_clitic,
    words AS corpus_words,
    toUInt8((corpus, benchmark, lang, normalization) IN (SELECT corpus, benchmark, lang, normalization FROM corpora WHERE complete)) AS corpus_complete,
    unit AS corpus_unit
FROM current_totals
ARRAY JOIN text, n_substring, n_word, n_clitic
WHERE documents > 0
