-- What did each model reply in each prompt set (section 3.3)? A prompt that is in two sets is here twice.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    context_id, reply, finish_reason, exact, lenient, contains, stored_at
FROM answers FINAL
WHERE prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE task = 'qa') AND error = '' -- The set, unlike the task, is in the table's key.
