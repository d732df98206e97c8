-- One row per prompt that a model gave no answer to, with the cause. It counts neither as right nor as wrong.
SELECT model, prompt_set, task, benchmark, entity_id, type, culture, lang, text, context_id, error, stored_at AS failed_at
FROM answers FINAL
WHERE error != '' AND (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)
