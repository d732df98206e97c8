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
    spellings AS
    (
        SELECT DISTINCT unit, benchmark, lang, type, text, caravan_fold_in(lang, text) AS folded_text
        FROM (SELECT benchmark, lang, type, text FROM entity_rows) AS e
        INNER JOIN (SELECT unit, lang FROM due) AS listed USING (lang)
    ),
    forms AS
    (
        SELECT unit, caravan_spelling_id(benchmark, lang, text) AS spelling_id, type, is_folded, caravan_word_id(lang, form) AS word_id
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
        LEFT JOIN (SELECT is_folded, word_id, toInt8(level) AS level FROM word_levels) AS words USING (is_folded, word_id)
        GROUP BY unit, spelling_id, type
    )
SELECT unit, polysemy, spelling_id, type, polysemous
FROM levels
ARRAY JOIN
    ['default', 'exact', 'any'] AS polysemy,
    [folded_level >= ordinary_level, written_level >= ordinary_level, folded_level > 0] AS polysemous
