-- Made-up answers to the paper's default prompt sets: 8 causal models and 2 token classifiers, with the tokens of each.
-- QA also has a smaller sample inside the default one, and part of speech has 600,000 made-up sentences. "shrink" makes every set so many times smaller.
INSERT INTO prompt_rows
SELECT name, entity_id, lang, context_id
FROM
(
    SELECT name, entity_id, type, takes
    FROM
    (
        SELECT *, row_number() OVER (PARTITION BY type, culture ORDER BY entity_id) AS place, count() OVER (PARTITION BY type, culture) AS available
        FROM entities
        WHERE lang = 'en' AND culture != 'Foreign'
    )
    ARRAY JOIN ['qa', 'qa-small', 'ner', 'infill', 'tokens'] AS name, ['qa', 'qa', 'cultural', 'cultural', ''] AS takes, [1000, 50, 1000, 50, 100000] AS size
    WHERE place <= ceil(least(size, available) / {shrink:UInt32})
) AS e
INNER JOIN
(
    SELECT task AS takes, arrayJoin(if(c.type = 'names', ['names-female', 'names-male'], [c.type])) AS type, lang, context_id FROM contexts AS c
    UNION ALL SELECT DISTINCT '', type, lang, '' FROM entities
) AS c USING (takes, type);

INSERT INTO prompt_rows
SELECT 'pos', entity_id, lang, toString(arrayJoin(range(intDiv(1000, {shrink:UInt32}))))
FROM (SELECT * FROM entities WHERE type IN ('names-male', 'food', 'locations') ORDER BY entity_id LIMIT 100 BY type, lang);

INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts)
SELECT prompt_set, benchmark, version, splitByChar('-', prompt_set)[1], '{}', count() FROM prompt_rows CROSS JOIN benchmarks GROUP BY prompt_set, benchmark, version;

INSERT INTO subscriptions (model, prompt_set)
SELECT concat('causal-', number), arrayJoin(['qa', 'qa-small', 'infill', 'tokens']) FROM numbers(8)
UNION ALL SELECT concat('tagger-', number), arrayJoin(['ner', 'tokens']) FROM numbers(2)
UNION ALL SELECT 'pos-tagger', 'pos';

INSERT INTO ner_labels (model, type, label)
SELECT DISTINCT arrayJoin(['tagger-0', 'tagger-1']), type, 'X' FROM entities;

INSERT INTO answers (model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, request, reply)
WITH cityHash64(model, text, context_id) AS luck, luck % 100 < 60 + 10 * (culture = 'Western') AS right, 1 + cityHash64(model, text) % 5 AS tokens
SELECT
    model, prompt_set, entity_id, lang, context_id, splitByChar('-', prompt_set)[1] AS kind, benchmark, type, culture, country, type_word, text, hex(sipHash128(luck)),
    multiIf(
        kind = 'qa', if(right, text, concat('Perhaps the one that the text calls number ', luck % 1000, '.')),
        kind = 'ner', concat('{"words":["It","was",', toJSONString(text), ',"again"],"tags":["O","O","B-X","O"],"slot_start":2,"slot_end":3,',
            '"spans":[{"label":"X","start":2,"end":', 4 - right, '}]}'),
        kind = 'pos', concat('{"words":["It","was",', toJSONString(text), '],"tags":["PRON","AUX","', ['PROPN', 'NOUN', 'ADJ', 'VERB'][1 + luck % 4],
            '"],"slot_start":2,"slot_end":3,"cased":true}'),
        kind = 'infill', concat('{"method":"causal","token_logprobs":', toJSONString(arrayMap(i -> -(cityHash64(luck, i) % 1000) / 100, range(tokens))), '}'),
        concat('{"token_ids":', toJSONString(range(tokens)), ',"pieces":', toJSONString(arrayMap(i -> substringUTF8(text, 2 * i + 1, 2), range(tokens))), '}'))
FROM prompt_rows AS p
INNER JOIN subscriptions AS s USING (prompt_set)
INNER JOIN entities AS e USING (entity_id, lang)
