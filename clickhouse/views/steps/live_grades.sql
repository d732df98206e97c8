-- What do the answers with no stored grade score? hits and trials have an element for each of the task's scores; one that
-- does not apply has no trials. A tagger's answer has none at all until its type has a label. on_target orders the replies that are shown.
SELECT
    basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
    generated, reply, answer, method, finish_reason, stored_at,
    toUInt8(if(ask = 'tag', arrayExists(s -> s.whole, spans), hits[1] = trials[1])) AS on_target,
    arrayMap((value, weight) -> ifNull(value, 0.) * weight, arrayResize(values, length(trials)), trials) AS hits,
    if(answer = '', [], arrayMap((value, weight) -> if(value IS NULL, 0., weight), values, weights)) AS trials
FROM scored_readings
