-- Are polysemous entities harder (section 4.2)? A row per model, prompt set, type, language, culture and polysemous.
-- Parameters: score, polysemy.
SELECT
    model, prompt_set, benchmark, type, lang, culture, polysemous,
    entities, toUInt64(m[1]) AS spellings, toUInt64(m[7]) AS n, (caravan_two_sample(m, r) AS e)[1] AS value, e[2] AS low, e[3] AS high,
    caravan_thin(m[1]) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, culture, p.polysemous[caravan_polysemy({polysemy:String})] AS polysemous, sum(s.entities) AS entities,
        caravan_moments(hits, trials, n) AS m, caravan_array_moments(sumForEach(rival_hits), sumForEach(rival_trials)) AS r
    FROM spelling_scores(score = {score:String}) AS s
    INNER JOIN spelling_polysemy AS p USING (spelling_id, type)
    GROUP BY model, prompt_set, benchmark, type, lang, culture, polysemous
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
