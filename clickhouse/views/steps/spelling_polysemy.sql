-- Is each spelling also an ordinary word (section 4.2)? Only languages with a lexicon are here. polysemous has an element per rule:
--   default  Folded, and with or without an attached article, it is listed as something other than a proper noun.
--            A food or drink is a noun anyway, so it needs another part of speech or a second sense.
--   exact    The same, but only as it is written.
--   any      Folded, and with or without an attached article, it is listed at all.
WITH if(match(type, '^(food|beverage|drink)s?($|[-_ ])'), 3, 2) AS needed
SELECT
    spelling_id, type,
    [greatest(whole.level, bare.level) >= needed, written.level >= needed, greatest(whole.level, bare.level) >= 1] AS polysemous
FROM
(
    SELECT
        caravan_spelling_id(benchmark, lang, text) AS spelling_id, type,
        sipHash64(CAST(lang AS String), text) AS as_written, sipHash64(CAST(lang AS String), caravan_fold_in(lang, text) AS plain) AS as_folded,
        sipHash64(CAST(lang AS String), caravan_drop_article_in(lang, plain)) AS as_bare
    FROM entity_rows
    WHERE lang IN (SELECT lang FROM lexicons)
    LIMIT 1 BY spelling_id, type
) AS e
LEFT JOIN word_levels(folded = 1) AS whole ON whole.key = as_folded
LEFT JOIN word_levels(folded = 1) AS bare ON bare.key = as_bare
LEFT JOIN word_levels(folded = 0) AS written ON written.key = as_written
