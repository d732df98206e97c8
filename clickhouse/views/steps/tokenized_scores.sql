-- spelling_scores, with each spelling's bin of token counts, and whether any of its tokens is polysemous, as by_tokens explains. Parameters: score, polysemy.
WITH caravan_polysemy({polysemy:String}) AS chosen
SELECT
    model, prompt_set, benchmark, s.type AS type, lang, culture, s.spelling_id AS spelling_id, entities, n, hits, trials, rival_hits, rival_trials, caravan_token_bin(n_tokens) AS tokens,
    multiIf(empty(p.polysemous), NULL, n_tokens = 1, p.polysemous[chosen], length(pieces) != n_tokens, NULL, arrayExists(
        key -> key IN (SELECT key FROM word_levels(folded = toUInt8({polysemy:String} != 'exact')) WHERE level >= if(chosen = 3, 1, 2)),
        arrayMap(piece -> sipHash64(CAST(lang AS String), piece), if(chosen = 2,
            arrayMap(piece -> trimBoth(piece), pieces),
            arrayConcat(folded_pieces, arrayMap(piece -> caravan_drop_article_in(lang, piece), folded_pieces)))))) AS polysemous
FROM spelling_scores(score = {score:String}) AS s
LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
WHERE n_tokens > 0
