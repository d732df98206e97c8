-- Among each country's most frequent entities, are the polysemous ones harder, and does a larger model help (Figure 4)?
-- A row per model, prompt set, corpus, type, culture and polysemous, in the corpus's language. parameters is NULL unless the
-- study file gives the model's size. Parameters: score, rule, normalization, polysemy, top.
SELECT
    model, nullIf(parameters, 0) AS parameters, prompt_set, benchmark, corpus, type, lang, culture, polysemous,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, corpus, type, lang, culture, polysemous, corpus_complete,
        caravan_cell(size, asked, h, t, by_rival, of_rival) AS cell
    FROM
    (
        SELECT
            model, prompt_set, benchmark, corpus, s.type AS type, lang, s.culture AS culture, polysemous, corpus_complete,
            count() AS size, sum(hits) AS h, sum(trials) AS t, sum(n) AS asked, sumForEach(rival_hits) AS by_rival, sumForEach(rival_trials) AS of_rival
        FROM entity_scores(score = {score:String}) AS s
        INNER JOIN top_entities(rule = {rule:String}, normalization = {normalization:String}, polysemy = {polysemy:String}, top = {top:UInt32}) AS top
            USING (benchmark, entity_id, spelling_id)
        WHERE polysemous IS NOT NULL
        GROUP BY model, prompt_set, benchmark, corpus, type, lang, culture, polysemous, corpus_complete, spelling_id
    )
    GROUP BY model, prompt_set, benchmark, corpus, type, lang, culture, polysemous, corpus_complete
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
LEFT JOIN (SELECT model, parameters FROM model_sizes FINAL) AS sizes USING (model)
