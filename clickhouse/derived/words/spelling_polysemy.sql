-- One row per spelling, type and polysemy rule, in the languages that have a word list: whether it is also an ordinary word (section 4.2).
--   default  Folded, and with or without an attached article, it is listed as something other than a proper noun.
--            A food or drink is a noun anyway, so it needs another part of speech or a second sense.
--   exact    The same, but only as it is written.
--   any      Folded, and with or without an attached article, it is listed at all.
CREATE TABLE spelling_polysemy
(
    polysemy    LowCardinality(String),
    spelling_id UInt64,
    type        LowCardinality(String),
    polysemous  UInt8
)
ORDER BY (polysemy, spelling_id);

INSERT INTO spelling_polysemy
WITH
    -- How ordinary each listed word is, as it is written and folded: 1 for a proper noun, 2 for a noun, and 3 for another part of speech or a noun with a second sense.
    words AS
    (
        SELECT
            lang, is_folded, form,
            multiIf(max(pos NOT IN ('NOUN', 'PROPN')) OR uniqExactIf(sense, pos = 'NOUN' AND sense != '') > 1, 3, max(pos = 'NOUN'), 2, 1) AS level
        FROM (SELECT * FROM lexicon WHERE lang IN (SELECT lang FROM due))
        ARRAY JOIN [0, 1] AS is_folded, [word, folded] AS form
        GROUP BY lang, is_folded, form
    ),
    spellings AS
    (
        SELECT DISTINCT unit, benchmark, lang, type, text, caravan_fold_in(lang, text) AS folded_text
        FROM (SELECT benchmark, lang, type, text FROM entity_rows) AS e
        INNER JOIN (SELECT unit, lang FROM due) AS listed USING (lang)
    ),
    forms AS
    (
        SELECT unit, caravan_spelling_id(benchmark, lang, text) AS spelling_id, type, lang, is_folded, form
        FROM spellings
        ARRAY JOIN [0, 1, 1] AS is_folded, [text, folded_text, caravan_drop_article_in(lang, folded_text)] AS form
    ),
    -- The level of a form that is not listed is 0.
    levels AS
    (
        SELECT
            unit, spelling_id, type, maxIf(level, is_folded) AS folded_level, maxIf(level, NOT is_folded) AS written_level,
            if(match(type, '^(food|beverage|drink)s?($|[-_ ])'), 3, 2) AS ordinary_level
        FROM forms
        LEFT JOIN words USING (lang, is_folded, form)
        GROUP BY unit, spelling_id, type
    )
SELECT unit, polysemy, spelling_id, type, polysemous
FROM levels
ARRAY JOIN
    ['default', 'exact', 'any'] AS polysemy,
    [folded_level >= ordinary_level, written_level >= ordinary_level, folded_level > 0] AS polysemous
