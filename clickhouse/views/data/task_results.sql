-- What did each model reply, and what does that score? A row per model, prompt set, entity, language, context and score.
-- value is from 0 to 1, or NULL where the score does not apply. The analyses average it by weight.
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task, context_id, reply, answer,
    (SELECT CAST(groupArray((task, scores)) AS Map(String, Array(String))) FROM tasks)[task][place] AS score,
    hit / nullIf(weight, 0) AS value, weight, method, finish_reason
FROM grades
ARRAY JOIN hits AS hit, trials AS weight, arrayEnumerate(hits) AS place
