-- One row per row of spelling_scores whose tokens are known, with its bin of token counts, and whether any of its tokens is polysemous, as by_tokens explains.
-- Parameters: score, polysemy.
WITH
    caravan_polysemy({polysemy:String}) AS chosen_rule,
    scored AS (SELECT * FROM spelling_scores WHERE score = caravan_score({score:String})),
    tokenized AS
    (
        SELECT
            model, spelling_id, n_tokens, length(pieces) = n_tokens AS has_pieces,
            arrayExists(
                id -> id IN (SELECT word_id FROM word_levels WHERE is_folded = (chosen_rule != 'exact') AND (chosen_rule = 'any' OR level != 'proper noun')),
                if(chosen_rule = 'exact', word_ids, folded_word_ids)) AS has_ordinary_piece
        FROM spelling_tokens
        WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN (SELECT spelling_id FROM scored) AND n_tokens > 0
    )
SELECT
    model, prompt_set, benchmark, unanswered, type, lang, culture, spelling_id, entities, n, hits, trials, rival_hits, rival_trials,
    caravan_token_bin(n_tokens) AS tokens,
    multiIf(is_ordinary IS NULL OR n_tokens = 1, is_ordinary, has_pieces, has_ordinary_piece, NULL) AS polysemous
FROM scored
LEFT ANY JOIN tokenized USING (model, spelling_id)
LEFT JOIN (SELECT spelling_id, type, toNullable(polysemous) AS is_ordinary FROM spelling_polysemy WHERE polysemy = chosen_rule) AS flags USING (spelling_id, type)
WHERE n_tokens > 0
