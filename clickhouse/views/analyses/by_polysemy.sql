-- Are polysemous entities harder (section 4.2)? A row per model, prompt set, type, language, culture and polysemous.
-- Parameters: score, polysemy.
SELECT
    model, prompt_set, benchmark, type, lang, culture, polysemous,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, culture, p.polysemous[caravan_polysemy({polysemy:String})] AS polysemous,
        caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM spelling_scores(score = {score:String}) AS s
    INNER JOIN spelling_polysemy AS p USING (spelling_id, type)
    GROUP BY model, prompt_set, benchmark, type, lang, culture, polysemous
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
