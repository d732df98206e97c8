-- One row per model, prompt set, entity, language, context and paraphrase that has been asked: what the model read, beside its raw reply or the error.
-- answer is what the task expects, if it has an answer of its own. prompt is NULL for an answer of an earlier release whose prompt cannot be rendered again.
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task, treatment,
    substringIndex(a.context_id, '/', 1) AS context_id, toUInt8OrDefault(extract(CAST(a.context_id AS String), '/(.*)'), toUInt8(1)) AS paraphrase,
    nullIf(a.prompt, '') AS prompt, reply, finish_reason, answer, error
FROM answers AS a FINAL
INNER JOIN
(
    SELECT DISTINCT model, prompt_set, treatment FROM subscriptions INNER JOIN prompt_set_rows USING (prompt_set)
) AS asked USING (model, prompt_set)
