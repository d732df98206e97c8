-- One row per model, prompt set, entity, language, context, paraphrase and score: the reply, and what it scores.
-- score is TASK.SCORE, and name is the same without its task. value is from 0 to 1, or NULL where the score does not apply. The analyses average it by weight.
-- A prompt that is in two of a model's sets is here twice: main_sets says which set to take.
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task, substringIndex(p.context_id, '/', 1) AS context_id, reply, answer,
    toString(qualified) AS score, if(weight > 0, given_value, NULL) AS value, if(given_value IS NULL, 0., given_weight) AS weight, method, finish_reason, paraphrase,
    substringIndex(qualified, '.', -1) AS name, generated
FROM prompt_scores AS p
ARRAY JOIN scores AS qualified, values AS given_value, weights AS given_weight
WHERE treatment = '' AND answer != '' AND NOT caravan_is_cbs(qualified)
