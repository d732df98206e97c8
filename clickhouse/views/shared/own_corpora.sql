-- One row per counted corpus that is in the language of its spellings. Where one must stand for its language, it is the largest in bytes.
-- Imported counts have no bytes, so they come last, in order of words.
SELECT
    benchmark, lang, normalization, corpus, complete, rules, paired_column, bytes, if(bytes = 0, words, 0) AS imported_words,
    row_number() OVER (PARTITION BY benchmark, lang, normalization ORDER BY bytes DESC, imported_words DESC, corpus) AS place, place = 1 AS is_largest
FROM counted_corpora
WHERE corpus_lang = lang
