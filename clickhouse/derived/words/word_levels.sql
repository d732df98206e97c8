-- One row per word of a word list, as it is written and folded: how ordinary a word it is.
CREATE TABLE word_levels
(
    is_folded UInt8,
    word_id   UInt64,
    level     Enum8('proper noun' = 1, 'noun' = 2, 'more' = 3) -- 'more' is another part of speech, or a noun with a second sense.
)
ORDER BY (is_folded, word_id);

INSERT INTO word_levels
SELECT
    unit, is_folded, caravan_word_id(lang, form) AS word_id,
    multiIf(max(pos NOT IN ('NOUN', 'PROPN')) OR uniqExactIf(sense, pos = 'NOUN' AND sense != '') > 1, 'more', max(pos = 'NOUN'), 'noun', 'proper noun') AS level
FROM (SELECT lang, version, word, pos, sense, caravan_fold_in(lang, word) AS folded_word FROM lexicon_rows) AS listed
INNER JOIN due USING (lang, version)
ARRAY JOIN [0, 1] AS is_folded, [word, folded_word] AS form
GROUP BY unit, is_folded, word_id
