-- One row per model, prompt set of the task "tokens", and spelling: the tokens that the model cuts it into.
-- A spelling has the same tokens in every set, so join it with ANY.
CREATE TABLE spelling_tokens
(
    model           LowCardinality(String),
    spelling_id     UInt64,
    n_tokens        UInt32,
    pieces          Array(String), -- Empty if the server gave only the tokens' ids.
    word_ids        Array(UInt64), -- Of the pieces as they are written, to look up in word_levels.
    folded_word_ids Array(UInt64)  -- Of the folded pieces, with and without an article.
)
ORDER BY (model, spelling_id);

{{if eq .Name "tokens" -}}
INSERT INTO spelling_tokens
WITH
    spellings AS
    (
        SELECT
            unit, model, lang, caravan_spelling_id(benchmark, lang, text) AS spelling_id,
            JSONLength(reply, 'token_ids') AS n_tokens, JSONExtract(reply, 'pieces', 'Array(String)') AS pieces
        FROM (SELECT * FROM answers FINAL WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND error = '') AS stored
        INNER JOIN (SELECT unit, model, prompt_set FROM due WHERE treatment = '') AS runs USING (model, prompt_set)
        LIMIT 1 BY unit, spelling_id
    )
SELECT
    unit, model, spelling_id, n_tokens, pieces,
    arrayMap(piece -> caravan_word_id(lang, trimBoth(piece)), pieces) AS word_ids,
    arrayMap(word -> caravan_word_id(lang, word), arrayConcat(folded_pieces, arrayMap(piece -> caravan_drop_article_in(lang, piece), folded_pieces))) AS folded_word_ids
FROM (SELECT *, arrayMap(piece -> caravan_fold_in(lang, trimBoth(piece)), pieces) AS folded_pieces FROM spellings)
{{end}}
