-- Does it matter into how many tokens a model cuts an entity (Figures 7 and 18)?
-- A row per model, prompt set, type, language, culture, tokens and polysemous. tokens is the least count of its bin: 1 to 4, 5-6, 7-8, 9-12, 13-16, 17 up.
-- polysemous says whether any token is, by the rule for entities, and is NULL without a lexicon, or if the server gave the tokens' ids only.
-- Parameters: score, polysemy.
WITH caravan_polysemy({polysemy:String}) AS chosen
SELECT
    model, prompt_set, benchmark, type, lang, culture, tokens, polysemous,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, s.type AS type, lang, culture, caravan_token_bin(n_tokens) AS tokens,
        multiIf(empty(p.polysemous), NULL, n_tokens = 1, p.polysemous[chosen], length(pieces) != n_tokens, NULL, arrayExists(
            key -> key IN (SELECT key FROM word_levels(folded = toUInt8({polysemy:String} != 'exact')) WHERE level >= if(chosen = 3, 1, 2)),
            arrayMap(piece -> sipHash64(CAST(lang AS String), piece), if(chosen = 2,
                arrayMap(piece -> trimBoth(piece), pieces),
                arrayConcat(folded_pieces, arrayMap(piece -> caravan_drop_article_in(lang, piece), folded_pieces)))))) AS polysemous,
        caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM spelling_scores(score = {score:String}) AS s
    LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
    LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
    WHERE n_tokens > 0
    GROUP BY model, prompt_set, benchmark, type, lang, culture, tokens, polysemous
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
