-- One row per model and spelling: the tokens that the model cuts it into, and whether any of them is polysemous (section 4.4).
-- A token is polysemous if it is an ordinary word by the rules of spelling_polysemy. A spelling of one token is judged as the entity is, and so by its type.
CREATE TABLE spelling_tokens
(
    model       LowCardinality(String),
    spelling_id UInt64,
    n_tokens    UInt32,
    pieces      Array(String),                            -- Empty if the server gave only the tokens' ids.
    polysemous  Map(String, Map(String, Nullable(UInt8))) -- By type and polysemy rule. It gives NULL without a word list, or without the pieces.
)
ORDER BY (model, spelling_id);

INSERT INTO spelling_tokens
WITH
    spellings AS
    (
        SELECT
            unit, model, lang, caravan_spelling_id(benchmark, lang, text) AS spelling_id,
            JSONLength(reply, 'token_ids') AS n_tokens, JSONExtract(reply, 'pieces', 'Array(String)') AS pieces
        FROM (SELECT * FROM answers FINAL WHERE (model, prompt_set) IN (SELECT model, arrayJoin(prompt_sets) FROM due) AND error = '') AS stored
        INNER JOIN (SELECT unit, model, benchmark FROM due) AS tokenizers USING (model, benchmark)
        WHERE n_tokens > 0
        LIMIT 1 BY unit, spelling_id
    ),
    looked_up AS
    (
        SELECT
            *, arrayMap(piece -> trimBoth(piece), pieces) AS written, arrayMap(piece -> caravan_fold_in(lang, piece), written) AS folded_pieces,
            arrayConcat(folded_pieces, arrayMap(piece -> caravan_drop_article_in(lang, piece), folded_pieces)) AS forms,
            map(
                'default', arrayExists(form -> (lang, form) IN (SELECT lang, folded FROM lexicon WHERE pos != 'PROPN'), forms),
                'exact', arrayExists(form -> (lang, form) IN (SELECT lang, word FROM lexicon WHERE pos != 'PROPN'), written),
                'any', arrayExists(form -> (lang, form) IN (SELECT lang, folded FROM lexicon), forms)) AS has_ordinary_token
        FROM spellings
    ),
    by_type AS
    (
        SELECT spelling_id, type, CAST(groupArray((polysemy, polysemous)) AS Map(String, UInt8)) AS by_rule
        FROM spelling_polysemy
        WHERE spelling_id IN (SELECT spelling_id FROM spellings)
        GROUP BY spelling_id, type
    ),
    as_entities AS (SELECT spelling_id, CAST(groupArray((type, by_rule)) AS Map(String, Map(String, UInt8))) AS entity_is_ordinary FROM by_type GROUP BY spelling_id)
SELECT
    unit, model, spelling_id, n_tokens, pieces,
    mapApply((type, by_rule) -> (type, multiIf(n_tokens = 1, by_rule, length(pieces) = n_tokens, has_ordinary_token, map())), entity_is_ordinary) AS polysemous
FROM looked_up
LEFT JOIN as_entities USING (spelling_id)
