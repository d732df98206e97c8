-- One language, whose counting rule is not "word", with no corpus of another language and no word list.
INSERT INTO benchmark_loads (benchmark, version, languages, scripts, culture, reference_culture, loaded_at) VALUES ('b', 'v1', ['ko'], ['Hangul'], 'Korean', 'American', '2026-01-01');

CREATE TABLE made_entities ENGINE = Log AS
SELECT
    concat(type, '-', culture, '-', leftPad(toString(place), 3, '0')) AS entity_id, type, culture, lang, place,
    if(culture = 'Korean', ['UAE', 'United Arab Emirates', 'Syria'], ['France', 'Italy', ''])[1 + cityHash64(entity_id) % 3] AS country,
    if(culture = 'Korean' AND type = 'food', 'maps', ['wiki', 'books'][1 + place % 2]) AS source,
    concat(type, culture, place) AS shared,
    concat(if(lang = 'ar' AND cityHash64(shared) % 3 = 0, 'ال', ''), upper(lang), hex(cityHash64(shared) % 16777216), repeat(' x', cityHash64(shared, 'words') % 3)) AS text
FROM (SELECT number + 1 AS place FROM numbers(40))
ARRAY JOIN ['food'] AS type
ARRAY JOIN ['Korean', 'American'] AS culture
ARRAY JOIN ['ko'] AS lang
WHERE true;

CREATE TABLE made_contexts ENGINE = Log AS
SELECT kind, type, concat(kind, '-', replaceRegexpOne(type, '-.*', ''), '-', number) AS context_id
FROM (SELECT DISTINCT type FROM made_entities) AS types CROSS JOIN numbers(3) AS n
ARRAY JOIN ['qa', 'cultural', 'neutral'] AS kind;

CREATE TABLE made_corpora ENGINE = Log AS SELECT * FROM values('corpus String, corpus_lang String, lang String, normalization String, size UInt64, has_documents Bool, is_whole Bool', ('news', 'ko', 'ko', 'none', 2000000, true, true));

CREATE TABLE made_sets ENGINE = Log AS SELECT * FROM values('prompt_set String, task String, kind String, contexts UInt8, paraphrases UInt8, types Array(String), languages Array(String), first_entity UInt16, last_entity UInt16,
    version String, selection String, wording String, untreated_set String, treatment String',
    ('qa', 'qa', 'qa', 3, 1, [], ['ko'], 1, 40, 'v1', '{}', '', '', ''),
    ('infill', 'infill', 'cultural', 3, 1, [], ['ko'], 1, 8, 'v1', '{}', '', '', ''));

CREATE TABLE made_runs ENGINE = Log AS SELECT * FROM values('model String, prompt_set String, skill Float64, lead Float64, failing Float64, pending Float64', ('m', 'qa', 0.4, 0.4, 0., 0.), ('m', 'infill', 0.4, 0.4, 0., 0.))
