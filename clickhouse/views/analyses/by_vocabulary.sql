-- Do models with more tokens in a language's script do worse on its one-token entities (Figure 8)?
-- One row per model, prompt set, type, language and culture. script_tokens is NULL if the server lists no vocabulary. Parameter: score.
WITH
    groups AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, type, lang, culture,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM spelling_scores AS s
        WHERE score = caravan_score({score:String})
            AND (model, spelling_id) IN (SELECT model, spelling_id FROM spelling_tokens WHERE n_tokens = 1 AND model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))))
        GROUP BY ALL
    )
SELECT
    model, scripts[indexOf(languages, lang)] AS script, if(size = 0, NULL, by_script[script]) AS script_tokens,
    prompt_set, benchmark, type, lang, culture, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    unanswered
FROM groups
INNER JOIN (SELECT prompt_set, version FROM prompt_set_rows FINAL) AS sets USING (prompt_set)
INNER JOIN (SELECT benchmark, version, languages, scripts FROM benchmark_loads FINAL) AS written USING (benchmark, version)
LEFT JOIN vocabularies USING (model)
