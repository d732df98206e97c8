-- What did each model reply in each prompt set of QA (section 3.3)? A prompt that is in two sets is here twice.
-- The reply is as it came. Any thinking at its start is not scored.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    context_id, generated AS reply, finish_reason, toUInt8(hits[1]) AS exact, toUInt8(hits[2]) AS lenient, toUInt8(hits[3]) AS contains, stored_at
FROM grades
WHERE task = 'qa' AND prompt_set NOT IN set_aside
