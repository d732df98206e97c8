-- One row per model, entity, language and context of the loaded benchmarks: its latest reply, however many prompt sets hold it, and whether that is right (section 3.3).
WITH
    in_several_sets AS
    (
        SELECT entity_id FROM asked_entities WHERE task = 'qa' AND treatment = '' GROUP BY model, entity_id HAVING min(prompt_set) != max(prompt_set)
    ),
    -- Leaving these out is several times as fast as grouping whole rows.
    superseded AS
    (
        SELECT sipHash128(model, prompt_set, benchmark, entity_id, lang, context_id)
        FROM qa_answers
        WHERE entity_id IN in_several_sets
        QUALIFY row_number() OVER (PARTITION BY sipHash128(model, benchmark, entity_id, lang, context_id) ORDER BY stored_at DESC, prompt_set DESC) > 1
    )
SELECT benchmark, entity_id, type, culture, country, lang, text, model, context_id, reply, exact, lenient, contains, finish_reason
FROM qa_answers
WHERE (benchmark, entity_id) IN (SELECT benchmark, entity_id FROM entities)
    AND (benchmark, context_id) IN (SELECT benchmark, context_id FROM contexts)
    AND (entity_id NOT IN in_several_sets OR sipHash128(model, prompt_set, benchmark, entity_id, lang, context_id) NOT IN superseded)
