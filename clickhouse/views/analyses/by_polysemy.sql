-- Are polysemous entities harder (section 4.2)? One row per model, prompt set, type, language, culture and whether they are polysemous.
-- Parameters: score, polysemy.
WITH
    scored AS (SELECT * FROM spelling_scores WHERE score = caravan_score({score:String})),
    flags AS (SELECT spelling_id, type, polysemous FROM spelling_polysemy WHERE polysemy = caravan_polysemy({polysemy:String})),
    groups AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, type, lang, culture, polysemous,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM scored AS s
        INNER JOIN flags USING (spelling_id, type)
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, type, lang, culture, polysemous, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    unanswered
FROM groups
