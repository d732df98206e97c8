-- How often does a model prefer an entity of the reference culture to this one (the Cultural Bias Score, section 3.2)?
-- One row per model, prompt set, language, aggregate and entity of the culture that the contexts call for.
-- cbs is a percentage of n comparisons: one for each reference entity in each context. A tie is no preference.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, caravan_aggregate(score) AS aggregate, method, prompts AS contexts,
    n, toUInt64(hits) AS preferred, 100 * hits / trials AS cbs, unanswered
FROM (SELECT * FROM entity_scores WHERE score IN (SELECT score FROM scores WHERE place = 0 AND NOT is_control)) AS e
INNER JOIN (SELECT model, prompt_set, method FROM runs) AS methods USING (model, prompt_set)
