-- Among each country's most frequent entities, are the polysemous ones harder, and does a larger model help (Figure 4)?
-- One row per model, prompt set, corpus, type, culture and polysemous, in the corpus's language. parameters is NULL unless the study file gives the model's size.
-- Parameters: score, rule, normalization, polysemy, top.
WITH
    frequent AS
    (
        SELECT DISTINCT entity_id, spelling_id, corpus, corpus_complete, polysemous
        FROM frequent_entities(rule = {rule:String}, normalization = {normalization:String}, polysemy = {polysemy:String}, top = {top:UInt32})
        WHERE is_own_language AND polysemous IS NOT NULL
    ),
    by_spelling AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, type, lang, culture, polysemous, spelling_id,
            count() AS entities, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials,
            sumForEach(s.rival_hits) AS rival_hits, sumForEach(s.rival_trials) AS rival_trials
        FROM (SELECT * FROM entity_scores WHERE score = caravan_score({score:String})) AS s
        INNER JOIN frequent USING (entity_id, spelling_id)
        GROUP BY ALL
    ),
    groups AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, type, lang, culture, polysemous,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM by_spelling AS s
        GROUP BY ALL
    )
SELECT
    model, nullIf(size, 0) AS parameters, prompt_set, benchmark, corpus, type, lang, culture, polysemous, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered
FROM groups
LEFT JOIN (SELECT model, parameters AS size FROM model_sizes FINAL) AS sizes USING (model)
