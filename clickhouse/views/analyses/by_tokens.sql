-- Does it matter into how many tokens a model cuts an entity (Figures 7 and 18)?
-- A row per model, prompt set, type, language, culture, tokens and polysemous. tokens is the least count of its bin: 1 to 4, 5-6, 7-8, 9-12, 13-16, 17 up.
-- polysemous says whether any token is, by the rule for entities, and is NULL without a lexicon, or if the server gave the tokens' ids only.
-- Parameters: score, polysemy.
SELECT
    model, prompt_set, benchmark, type, lang, culture, tokens, polysemous,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    unanswered
FROM
(
    SELECT model, prompt_set, benchmark, type, lang, culture, tokens, polysemous, caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM tokenized_scores(score = {score:String}, polysemy = {polysemy:String})
    GROUP BY model, prompt_set, benchmark, type, lang, culture, tokens, polysemous
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
