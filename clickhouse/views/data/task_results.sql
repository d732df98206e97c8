-- What did each model reply, and what does that score? A row per model, prompt set, entity, language, context, paraphrase and score.
-- value is from 0 to 1, or NULL where the score does not apply. The analyses average it by weight.
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task,
    splitByChar('/', g.context_id)[1] AS context_id, reply, answer,
    (SELECT CAST(groupArray((task, scores)) AS Map(String, Array(String))) FROM tasks)[task][place] AS score,
    hit / nullIf(weight, 0) AS value, weight, method, finish_reason, toUInt8OrDefault(splitByChar('/', g.context_id)[2], toUInt8(1)) AS paraphrase
FROM grades AS g
ARRAY JOIN hits AS hit, trials AS weight, arrayEnumerate(hits) AS place
WHERE prompt_set NOT IN set_aside
