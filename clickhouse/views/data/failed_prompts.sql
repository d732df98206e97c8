-- Which prompts got no answer, and why? They count neither as right nor as wrong.
SELECT model, prompt_set, task, benchmark, entity_id, type, culture, lang, text, context_id, error, stored_at AS failed_at
FROM answers FINAL
WHERE error != '' AND (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
