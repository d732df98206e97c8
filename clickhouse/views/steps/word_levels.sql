-- How ordinary is each listed word? 1: only a proper noun. 2: a noun with one sense. 3: more than that.
-- key is a hash of the language and the word. Parameter: folded, 0 or 1.
SELECT
    sipHash64(CAST(lang AS String), if({folded:UInt8}, caravan_fold_in(lang, word), word)) AS key,
    toUInt8(multiIf(
        max(pos NOT IN ('NOUN', 'PROPN')) OR minIf(sipHash64(sense), pos = 'NOUN' AND sense != '') != maxIf(sipHash64(sense), pos = 'NOUN' AND sense != ''), 3,
        max(pos = 'NOUN'), 2, 1)) AS level
FROM lexicon_rows
WHERE (lang, version) IN (SELECT lang, version FROM lexicons)
GROUP BY key
