-- One row per model, prompt set of QA, entity, language and context: the reply as it came, and its scores (section 3.3). A prompt that is in two sets is here twice.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, generated AS reply, finish_reason,
    toUInt8(assumeNotNull(values[indexOf(scores, 'qa.exact')])) AS exact,
    toUInt8(assumeNotNull(values[indexOf(scores, 'qa.lenient')])) AS lenient,
    toUInt8(assumeNotNull(values[indexOf(scores, 'qa.contains')])) AS contains,
    stored_at
FROM prompt_scores
WHERE task = 'qa' AND treatment = ''
