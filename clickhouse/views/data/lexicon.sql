-- Which words are in the loaded word lists? A row per word, part of speech and sense.
SELECT DISTINCT lang, word, caravan_fold_in(lang, word) AS folded, pos, sense
FROM lexicon_rows
WHERE (lang, version) IN (SELECT lang, version FROM lexicons)
