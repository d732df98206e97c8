-- Does it matter into how many tokens a model cuts an entity (Figures 7 and 18)?
-- A row per model, prompt set, type, language, culture, tokens and polysemous. tokens is the least count of its bin: 1 to 4, 5-6, 7-8, 9-12, 13-16, 17 up.
-- polysemous says whether any token is, by the rule for entities, and is NULL without a lexicon. Parameters: score, polysemy.
WITH caravan_polysemy({polysemy:String}) AS chosen
SELECT
    model, prompt_set, benchmark, type, lang, culture, tokens, polysemous,
    entities, toUInt64(m[1]) AS spellings, toUInt64(m[7]) AS n, (caravan_two_sample(m, r) AS e)[1] AS value, e[2] AS low, e[3] AS high,
    caravan_thin(m[1]) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, s.type AS type, lang, culture, caravan_token_bin(n_tokens) AS tokens,
        multiIf(empty(p.polysemous), NULL, n_tokens = 1, p.polysemous[chosen], arrayExists(
            key -> key IN (SELECT key FROM word_levels(folded = toUInt8({polysemy:String} != 'exact')) WHERE level >= if(chosen = 3, 1, 2)),
            arrayMap(piece -> sipHash64(CAST(lang AS String), piece), if(chosen = 2,
                arrayMap(piece -> trimBoth(piece), pieces),
                arrayConcat(folded_pieces, arrayMap(piece -> substring(piece, 5), arrayFilter(piece -> startsWith(piece, 'ال'), folded_pieces))))))) AS polysemous,
        sum(s.entities) AS entities, caravan_moments(hits, trials, n) AS m, caravan_array_moments(sumForEach(rival_hits), sumForEach(rival_trials)) AS r
    FROM spelling_scores(score = {score:String}) AS s
    LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
    LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
    WHERE n_tokens > 0
    GROUP BY model, prompt_set, benchmark, type, lang, culture, tokens, polysemous
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
