-- One row per answered prompt, as a score's expression sees it. docs/tasks.md lists the columns.
-- This is no table: the files that work out scores have it pasted in, for one task at a time.
{{- $hasExtras := and .NeedsExtras (exists "extra_rows WHERE benchmark IN (SELECT benchmark FROM due)")}}
WITH
    stored AS
    (
        SELECT
            model, prompt_set, task, benchmark, entity_id, type, type_word, culture, country, lang, text, context_id, called_for,
            reply AS raw, answer AS expected, method AS stated_method, finish_reason, stored_at, token_logprobs, spans AS all_spans, slot,
            substringIndex(context_id, '/', 1) AS plain_context,
            {{if eq .Ask "choose"}}JSONExtract(raw, 'choices', 'Array(String)'){{else}}emptyArrayString(){{end}} AS choices, length(choices) AS choice_count
        FROM answers FINAL
        WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND error = '' AND finish_reason != 'untreated'
        {{- if .Ask.IsAnswered}}
            -- Thinking that never ended is a failure, and not a wrong answer.
            AND NOT caravan_unfinished({{if eq .Ask "choose"}}JSONExtractString(raw, 'text'){{else}}raw{{end}})
        {{- end}}
    )
    {{- if or $hasExtras (.Reads "context_extra")}},
    -- The extra columns of each set's version of its benchmark, as they were last loaded.
    extras AS
    (
        SELECT prompt_set, benchmark, version, id, extra
        FROM (SELECT * FROM extra_rows FINAL WHERE (benchmark, version, extras) IN (SELECT benchmark, version, extras FROM benchmark_loads FINAL)) AS cells
        INNER JOIN (SELECT DISTINCT benchmark, version, prompt_set FROM due) AS sets USING (benchmark, version)
    )
    {{- end}}
    {{- if $hasExtras}},
    extras_of_entities AS
    (
        SELECT prompt_set, entity_id, lang, text AS own_spelling, caravan_aliases_in(lang, extra) AS aliases{{if .Reads "extra"}}, extra{{end}}
        FROM (SELECT benchmark, version, entity_id AS id, entity_id, lang, text FROM entity_rows FINAL) AS spelt
        INNER JOIN extras USING (benchmark, version, id)
        {{- if not (.Reads "extra")}}
        WHERE notEmpty(aliases)
        {{- end}}
    )
    {{- end}}
    {{- if .NamesCountries}},
    countries AS ({{template "countries" .}})
    {{- end}}
    {{- if eq .Ask "tag"}},
    JSONExtract(raw, 'words', 'Array(String)') AS words,
    arrayMap((word, space) -> concat(word, space), words, arrayResize(JSONExtract(raw, 'spaces', 'Array(String)'), length(words), ' ')) AS spaced_words,
    CAST(slot AS Tuple(start UInt32, end UInt32)) AS entity_words
    {{- end}}
SELECT
    model, prompt_set, task, benchmark, entity_id, type, type_word, culture, country, lang, text, text AS entity, context_id, called_for,
    finish_reason, CAST(finish_reason AS String) = 'length' AS cut_off, stored_at, token_logprobs,

    {{- if .IsGuessed}}
    guessed_reply AS generated, guessed_reply AS reply,
    if(guess_number = 1, 'commonest', 'chance') AS guess, if(guess_number = 1, 1, 1 / choice_count) AS guess_share,
    {{- else if eq .Ask "generate"}}
    raw AS generated, caravan_final_answer(raw) AS reply,
    {{- else if eq .Ask "choose"}}
    JSONExtractString(raw, 'text') AS generated, caravan_chosen_in(lang, raw) AS reply,
    {{- else if eq .Ask "tag"}}
    '' AS generated,
    arrayStringConcat(arrayMap(
        span -> concat(span.label, ': ', trimRight(arrayStringConcat(arraySlice(spaced_words, span.start + 1, span.end - span.start)))),
        arrayFilter(span -> span.start < entity_words.end AND span.end > entity_words.start, all_spans)), '; ') AS reply,
    {{- else}}
    '' AS generated, raw AS reply,
    {{- end}}

    {{- if eq .Ask "tag"}}
    if(expected != '', expected, label) AS answer,
    caravan_spans(words, all_spans, entity_words.start, entity_words.end) AS spans,
    caravan_strict_spans(all_spans, entity_words.start, entity_words.end) AS strict_spans,
    JSONExtractString(raw, 'tags', toInt64(entity_words.start + 1)) AS tag, JSONExtractBool(raw, 'cased') AS cased,
    {{- else}}
    if(expected != '', expected, text) AS answer,
    CAST([] AS Array(Tuple(label String, whole UInt8))) AS spans, spans AS strict_spans, '' AS tag, 1 AS cased,
    {{- end}}

    -- An alias is right where the entity is, unless a treatment has put another name in its place.
    {{if $hasExtras}}arrayConcat(caravan_items(answer), if(answer = own_spelling, aliases, [])){{else}}caravan_items(answer){{end}} AS right_answers,
    {{if not (and $hasExtras (.Reads "extra"))}}CAST(map() AS Map(String, String)) AS {{end}}extra,
    {{if not (.Reads "context_extra")}}CAST(map() AS Map(String, String)) AS {{end}}context_extra,
    {{if eq .Ask "generate"}}''{{else}}stated_method{{end}} AS method,
    {{if eq .Ask "choose"}}reply = ''{{else}}0{{end}} AS named_none,
    {{if eq .Ask "tokenize"}}JSONLength(raw, 'token_ids'){{else}}0{{end}} AS n_tokens,
    {{if .NamesCountries}}if(expected = '', NULL, caravan_names_country_in(lang, reply, text, expected, names_of_country)){{else}}NULL{{end}} AS names_country
FROM stored
{{- if eq .Ask "tag"}}
LEFT JOIN (SELECT model, type, label FROM ner_labels FINAL) AS labels USING (model, type)
{{- end}}
{{- if $hasExtras}}
LEFT JOIN extras_of_entities USING (prompt_set, entity_id, lang)
{{- end}}
{{- if .Reads "context_extra"}}
LEFT JOIN (SELECT prompt_set, id AS plain_context, extra AS context_extra FROM extras) AS extras_of_contexts USING (prompt_set, plain_context)
{{- end}}
{{- if .NamesCountries}}
LEFT JOIN (SELECT lang, expected, names_of_country FROM countries) AS named USING (lang, expected)
{{- end}}
{{- if .IsGuessed}}
-- In place of the model's reply stand the commonest right answer of the type, and then each of the choices.
INNER JOIN
(
    SELECT model, prompt_set, type, lang, arrayJoin(caravan_items(expected)) AS commonest_answer
    FROM stored
    GROUP BY model, prompt_set, type, lang, commonest_answer
    ORDER BY count() DESC, commonest_answer
    LIMIT 1 BY model, prompt_set, type, lang
) AS commonest USING (model, prompt_set, type, lang)
ARRAY JOIN arrayPushFront(choices, commonest_answer) AS guessed_reply, range(1, choice_count + 2) AS guess_number
WHERE guessed_reply != ''
{{- end}}
