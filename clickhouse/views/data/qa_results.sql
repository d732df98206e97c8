-- What did each model reply for each entity, language and context of the loaded benchmarks,
-- and was it right (section 3.3)? Each is here once, with its latest answer, however many prompt sets hold it.
WITH shared AS
(
    SELECT entity_id FROM answers WHERE prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE task = 'qa' AND treatment = '')
    GROUP BY model, entity_id HAVING min(prompt_set) != max(prompt_set)
)
SELECT benchmark, entity_id, type, culture, country, lang, text, model, context_id, reply, exact, lenient, contains, finish_reason
FROM qa_answers
WHERE (benchmark, entity_id) IN (SELECT benchmark, entity_id FROM entities)
    AND (benchmark, context_id) IN (SELECT benchmark, context_id FROM contexts)
    -- Finding the superseded rows by their keys is several times faster than grouping whole rows.
    AND (entity_id NOT IN shared OR (sipHash128(model, benchmark, entity_id, lang, context_id), prompt_set) NOT IN
    (
        SELECT prompt, arrayJoin(arrayPopBack(arraySort(groupArray((stored_at, prompt_set))))).2
        FROM qa_answers
        WHERE entity_id IN shared
        GROUP BY sipHash128(model, benchmark, entity_id, lang, context_id) AS prompt
    ))
