-- One row per run, score, type, culture and spelling: the hits and trials that are regressed on its factors.
-- For a Cultural Bias Score those are its standings and its prompts, and they serve only the culture that the contexts call for.
CREATE TEMPORARY TABLE regressed_spellings AS
SELECT unit, benchmark, model, score, called_for, type, lang, culture, text, spelling_id, sipHash64(spelling_id, toString(culture)) AS sample_id, hits, trials
FROM
(
    SELECT model, prompt_set, score, '' AS called_for, type, lang, culture, text, spelling_id, hits, trials
    FROM spelling_scores
    WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND NOT caravan_is_cbs(score)
    UNION ALL
    SELECT model, prompt_set, score, called_for, type, lang, culture, text, spelling_id, standings, toFloat64(prompts)
    FROM spelling_standings
    WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due)
) AS spellings
INNER JOIN (SELECT unit, benchmark, model, prompt_set FROM due) AS runs USING (model, prompt_set)
