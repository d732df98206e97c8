-- One row per answered prompt, as a score's expression sees it. docs/tasks.md lists the columns.
-- This is no table: the files that work out scores have it pasted in, for one task at a time.
WITH
    stored AS
    (
        SELECT
            model, prompt_set, task, benchmark, entity_id, type, type_word, culture, country, lang, text, context_id,
            reply AS raw, answer AS expected, method AS stated_method, finish_reason, stored_at, token_logprobs, spans AS all_spans, slot
        FROM answers FINAL
        WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND error = '' AND finish_reason != 'untreated'
    )
    {{- if eq .Ask "tag"}},
    JSONExtract(raw, 'words', 'Array(String)') AS words,
    arrayResize(JSONExtract(raw, 'spaces', 'Array(String)'), length(words), ' ') AS spaces,
    CAST(slot AS Tuple(start UInt32, end UInt32)) AS entity_words
    {{- end}}
SELECT
    model, prompt_set, task, benchmark, entity_id, type, type_word, culture, country, lang, text, text AS entity, context_id,
    finish_reason, finish_reason = 'length' AS cut_off, stored_at, token_logprobs,
    {{if eq .Ask "generate"}}''{{else}}stated_method{{end}} AS method,
    {{if eq .Ask "tokenize"}}JSONLength(raw, 'token_ids'){{else}}0{{end}} AS n_tokens,
    {{- if eq .Ask "tag"}}
    caravan_spans(words, all_spans, entity_words.start, entity_words.end) AS spans,
    caravan_strict_spans(all_spans, entity_words.start, entity_words.end) AS strict_spans,
    JSONExtractString(raw, 'tags', toInt64(entity_words.start + 1)) AS tag, JSONExtractBool(raw, 'cased') AS cased,
    if(expected != '', expected, label) AS answer,
    {{- else}}
    CAST([] AS Array(Tuple(label String, whole UInt8))) AS spans, spans AS strict_spans, '' AS tag, 1 AS cased,
    if(expected != '', expected, text) AS answer,
    {{- end}}
    {{- if .WithOneAnswer}}
    commonest_answer AS generated, commonest_answer AS reply
    {{- else if eq .Ask "generate"}}
    raw AS generated, caravan_without_thinking(raw) AS reply
    {{- else if eq .Ask "choose"}}
    JSONExtractString(raw, 'text') AS generated,
    if(method = 'likelihood', JSONExtractString(raw, 'choice'), caravan_choice_in(lang, caravan_without_thinking(generated), JSONExtract(raw, 'choices', 'Array(String)'))) AS reply
    {{- else if eq .Ask "tag"}}
    '' AS generated,
    arrayStringConcat(arrayMap(
        span -> concat(span.label, ': ', trimRight(arrayStringConcat(arraySlice(arrayMap((word, space) -> concat(word, space), words, spaces), span.start + 1, span.end - span.start)))),
        arrayFilter(span -> span.start < entity_words.end AND span.end > entity_words.start, all_spans)), '; ') AS reply
    {{- else}}
    '' AS generated, raw AS reply
    {{- end}}
FROM stored
{{- if eq .Ask "tag"}}
LEFT JOIN (SELECT model, type, label FROM ner_labels FINAL) AS labels USING (model, type)
{{- end}}
{{- if .WithOneAnswer}}
INNER JOIN
(
    SELECT model, prompt_set, type, lang, expected AS commonest_answer
    FROM stored
    GROUP BY model, prompt_set, type, lang, expected
    ORDER BY count() DESC, expected
    LIMIT 1 BY model, prompt_set, type, lang
) AS commonest USING (model, prompt_set, type, lang)
{{- end}}
