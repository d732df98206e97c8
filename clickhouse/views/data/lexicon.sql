-- One row per word, part of speech and sense of the loaded word lists.
SELECT DISTINCT lang, word, caravan_fold_in(lang, word) AS folded, pos, sense
FROM lexicon_rows
WHERE (lang, version) IN (SELECT lang, version FROM lexicons)
