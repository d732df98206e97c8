-- What did each model reply under each treatment? As task_results, where text is the entity as it was asked.
SELECT
    benchmark, entity_id, type, culture, lang, text, model, prompt_set, treatment, untreated_set, task, context_id, reply, answer,
    (SELECT CAST(groupArray((task, scores)) AS Map(String, Array(String))) FROM tasks)[task][place] AS score, hit / nullIf(weight, 0) AS value, weight
FROM (SELECT * FROM grades WHERE prompt_set IN set_aside) AS g
INNER JOIN treated_sets AS t USING (prompt_set)
ARRAY JOIN hits AS hit, trials AS weight, arrayEnumerate(hits) AS place
