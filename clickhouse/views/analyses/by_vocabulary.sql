-- Do models with more tokens in a language's script do worse on its one-token entities (Figure 8)?
-- A row per model, prompt set, type, language and culture. script_tokens is NULL if the server lists no vocabulary. Parameter: score.
SELECT
    model, scripts[indexOf(languages, lang)] AS script, if(size = 0, NULL, by_script[script]) AS script_tokens, prompt_set, benchmark, type, lang, culture,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, culture,
        caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM spelling_scores(score = {score:String}) AS s
    WHERE (model, spelling_id) IN (SELECT model, spelling_id FROM summaries WHERE task = 'tokens' AND n_tokens = 1)
    GROUP BY model, prompt_set, benchmark, type, lang, culture
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
INNER JOIN (SELECT prompt_set, languages, scripts FROM prompt_sets) AS written USING (prompt_set)
LEFT JOIN vocabularies AS v USING (model)
