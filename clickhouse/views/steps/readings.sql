-- What does each answer say that has no stored grade? A score's expression reads one of these rows; docs/tasks.md lists the columns.
WITH
    JSONExtract(if(ask = 'tag', raw, ''), 'words', 'Array(String)') AS words,
    JSONExtract(if(ask = 'tag', raw, ''), 'spaces', 'Array(String)') AS spaces,
    arrayMap((word, space) -> concat(word, space), words, arrayResize(spaces, length(words), ' ')) AS spaced,
    if(ask = 'choose', JSONExtractString(raw, 'text'), if(ask = 'generate', raw, '')) AS written
SELECT
    basis, grading, ask, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, text AS entity, context_id, type_word, finish_reason, stored_at,
    written AS generated,
    multiIf(
        ask = 'generate', caravan_without_thinking(written),
        ask = 'choose' AND method = 'likelihood', JSONExtractString(raw, 'choice'),
        ask = 'choose', caravan_choice_in(lang, caravan_without_thinking(written), JSONExtract(if(ask = 'choose', raw, ''), 'choices', 'Array(String)')),
        ask = 'tag', arrayStringConcat(arrayMap(
            s -> concat(s.label, ': ', trimRight(arrayStringConcat(arraySlice(spaced, s.start + 1, s.end - s.start)))),
            arrayFilter(s -> s.start < slot_end AND s.end > slot_start, all_spans)), '; '),
        raw) AS reply,
    multiIf(expected != '', expected, ask = 'tag', label, text) AS answer,
    if(ask = 'generate', '', stated_method) AS method, token_logprobs,
    caravan_spans(words, all_spans, slot_start, slot_end) AS spans, caravan_strict_spans(all_spans, slot_start, slot_end) AS strict_spans,
    JSONLength(if(ask = 'tokenize', raw, ''), 'token_ids') AS n_tokens
FROM open_answers
WHERE finish_reason != 'untreated' AND sipHash128(basis, prompt_set, entity_id, lang, context_id) NOT IN
(
    SELECT sipHash128(basis, prompt_set, entity_id, lang, context_id) FROM grade_rows WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
)
