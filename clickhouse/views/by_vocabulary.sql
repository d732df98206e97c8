-- Do models with more tokens in a language's script do worse on its one-token entities (Figure 8)?
-- A row per model, prompt set, type, language and culture. script_tokens is NULL if the server lists no vocabulary. Parameter: score.
SELECT
    model, scripts[indexOf(languages, lang)] AS script, if(size = 0, NULL, by_script[script]) AS script_tokens, prompt_set, benchmark, type, lang, culture,
    entities, toUInt64(m[1]) AS spellings, toUInt64(m[7]) AS n, (caravan_two_sample(m, r) AS e)[1] AS value, e[2] AS low, e[3] AS high,
    caravan_thin(m[1]) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, culture, sum(s.entities) AS entities,
        caravan_moments(hits, trials, n) AS m, caravan_array_moments(sumForEach(rival_hits), sumForEach(rival_trials)) AS r
    FROM spelling_scores(score = {score:String}) AS s
    WHERE (model, spelling_id) IN (SELECT model, spelling_id FROM entity_summaries WHERE task = 'tokens' AND n_tokens = 1)
    GROUP BY model, prompt_set, benchmark, type, lang, culture
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
INNER JOIN (SELECT prompt_set, languages, scripts FROM prompt_sets) AS written USING (prompt_set)
LEFT JOIN vocabularies AS v USING (model)
