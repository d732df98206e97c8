-- One row per model, treated set, entity, language, context and score: the reply, and what it scores. It is as task_results, where text is the entity as it was asked.
SELECT
    benchmark, entity_id, type, culture, lang, text, model, prompt_set, treatment, untreated_set, task, context_id, reply, answer,
    toString(qualified) AS score, if(weight > 0, given_value, NULL) AS value, if(given_value IS NULL, 0., given_weight) AS weight,
    substringIndex(qualified, '.', -1) AS name
FROM (SELECT * FROM prompt_scores WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM runs WHERE treatment != '')) AS p
INNER JOIN (SELECT model, prompt_set, untreated_set FROM runs) AS treated USING (model, prompt_set)
ARRAY JOIN scores AS qualified, values AS given_value, weights AS given_weight
WHERE answer != '' AND NOT caravan_is_cbs(qualified)
