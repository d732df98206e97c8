-- Does it matter into how many tokens a model cuts an entity (Figures 7 and 18)?
-- One row per model, prompt set, type, language, culture, tokens and polysemous. tokens is the least count of its bin: 1 to 4, 5-6, 7-8, 9-12, 13-16, 17 up.
-- polysemous says whether any token is, by the rule for entities. It is NULL without a word list, or if the server gave only the tokens' ids.
-- Parameters: score, polysemy.
WITH
    scored AS (SELECT * FROM spelling_scores WHERE score = caravan_score({score:String})),
    tokenized AS
    (
        SELECT model, spelling_id, caravan_token_bin(n_tokens) AS tokens, polysemous AS by_type_and_rule
        FROM spelling_tokens
        WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN (SELECT spelling_id FROM scored)
    ),
    groups AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, type, lang, culture, tokens, by_type_and_rule[CAST(type AS String)][caravan_polysemy({polysemy:String})] AS polysemous,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM scored AS s
        INNER JOIN tokenized USING (model, spelling_id)
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, type, lang, culture, tokens, polysemous, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    unanswered
FROM groups
