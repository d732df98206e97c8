-- One row per model, entity, language and context of the loaded benchmarks, however many prompt sets hold it:
-- how likely the model found the entity there (section 3.2).
SELECT DISTINCT ON (model, benchmark, entity_id, lang, context_id)
    benchmark, entity_id, type, culture, country, lang, text, model, context_id,
    token_logprobs, method, spans_context, after_newline, unknown_tokens
FROM infill_answers
WHERE (benchmark, entity_id) IN (SELECT benchmark, entity_id FROM entities)
    AND (benchmark, context_id) IN (SELECT benchmark, context_id FROM contexts)
