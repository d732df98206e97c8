-- Which answers do the open sets have, and how were they asked?
SELECT
    basis, grading, ask, labels[type] AS label, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, type_word,
    reply AS raw, answer AS expected, finish_reason, stored_at, method AS stated_method, token_logprobs, spans AS all_spans, slot.1 AS slot_start, slot.2 AS slot_end
FROM (SELECT *, method, token_logprobs, spans, slot FROM answers FINAL WHERE error = '' AND (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)) AS a
INNER JOIN bases USING (model, task)
SETTINGS query_plan_join_swap_table = 0
