-- One row per counted corpus that is in the language of its spellings. Where one must stand for its language, it is the largest in bytes.
SELECT
    benchmark, lang, normalization, corpus, complete, rules, paired_column, bytes,
    row_number() OVER (PARTITION BY benchmark, lang, normalization ORDER BY bytes DESC, corpus) AS place, place = 1 AS is_largest
FROM counted_corpora
WHERE corpus_lang = lang
