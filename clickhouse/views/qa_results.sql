-- What did each model reply for each entity, language and context of the loaded benchmarks,
-- and was it right (section 3.3)? Each is here once, however many prompt sets hold it.
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, context_id,
    latest.1 AS reply, latest.2 AS exact, latest.3 AS lenient, latest.4 AS contains, latest.5 AS finish_reason
FROM
(
    SELECT
        benchmark, entity_id, type, culture, country, lang, text, model, context_id,
        argMax((reply, exact, lenient, contains, finish_reason), stored_at) AS latest
    FROM qa_answers
    WHERE (benchmark, entity_id) IN (SELECT benchmark, entity_id FROM entities)
        AND (benchmark, context_id) IN (SELECT benchmark, context_id FROM contexts)
    GROUP BY benchmark, entity_id, type, culture, country, lang, text, model, context_id
)
