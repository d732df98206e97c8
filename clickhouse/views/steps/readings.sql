-- What does each answer say that has no stored grade? A score's expression reads one of these rows; docs/tasks.md lists the columns.
WITH
    -- A row per language that has been asked, with the names that count in it: its own, the English ones and the aliases.
    known_names AS
    (
        SELECT lang AS country_lang, caravan_with_aliases_in(lang, listed, aliases) AS known
        FROM
        (
            SELECT asked.lang AS lang, groupUniqArray((CAST(code AS String), name)) AS listed
            FROM (SELECT DISTINCT CAST(lang AS String) AS lang FROM answers WHERE (model, prompt_set) IN open_sets) AS asked
            CROSS JOIN country_names AS n
            WHERE n.lang = 'en' OR n.lang = caravan_base_language(asked.lang)
            GROUP BY asked.lang
        ) AS by_language
        CROSS JOIN (SELECT groupArray((alias, country)) AS aliases FROM country_aliases FINAL WHERE alias != '' AND country != '') AS added
    ),
    -- A row per language and name of a country, with all that country's names.
    countries AS
    (
        SELECT country_lang, country_key, caravan_names_of_country(arrayFilter(entry -> entry.3 = country_key, known).1, known) AS country_names
        FROM known_names ARRAY JOIN arrayDistinct(known.3) AS country_key
    ),
    JSONExtract(if(ask = 'tag', raw, ''), 'words', 'Array(String)') AS words,
    JSONExtract(if(ask = 'tag', raw, ''), 'spaces', 'Array(String)') AS spaces,
    arrayMap((word, space) -> concat(word, space), words, arrayResize(spaces, length(words), ' ')) AS spaced,
    if(ask = 'choose', JSONExtractString(raw, 'text'), if(ask = 'generate', raw, '')) AS written,
    if(ask = 'generate', expected, '') AS expected_country
SELECT
    basis, grading, ask, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, text AS entity, context_id, type_word, finish_reason, stored_at,
    written AS generated,
    multiIf(
        ask = 'generate', caravan_final_answer(written),
        ask = 'choose', caravan_chosen_in(lang, if(ask = 'choose', raw, '')),
        ask = 'tag', arrayStringConcat(arrayMap(
            s -> concat(s.label, ': ', trimRight(arrayStringConcat(arraySlice(spaced, s.start + 1, s.end - s.start)))),
            arrayFilter(s -> s.start < slot_end AND s.end > slot_start, all_spans)), '; '),
        raw) AS reply,
    multiIf(expected != '', expected, ask = 'tag', label, text) AS answer,
    CAST(finish_reason AS String) = 'length' AS cut_off,
    caravan_unfinished(written) AS unfinished,
    ask = 'choose' AND reply = '' AND NOT unfinished AS named_none,
    if(expected_country = '', NULL, caravan_names_country_in(lang, reply, text, expected, country_names)) AS names_country,
    if(ask = 'generate', '', stated_method) AS method, token_logprobs,
    caravan_spans(words, all_spans, slot_start, slot_end) AS spans, caravan_strict_spans(all_spans, slot_start, slot_end) AS strict_spans,
    JSONLength(if(ask = 'tokenize', raw, ''), 'token_ids') AS n_tokens
FROM open_answers
LEFT JOIN countries ON countries.country_lang = lang AND countries.country_key = caravan_country_key_in(lang, expected_country)
WHERE finish_reason != 'untreated' AND sipHash128(basis, prompt_set, entity_id, lang, context_id) NOT IN
(
    SELECT sipHash128(basis, prompt_set, entity_id, lang, context_id) FROM grade_rows WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
)
