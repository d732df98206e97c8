-- The cases that have been corrected: spellings that several types have, or that entities share in only one language, and a CBS with over 50 reference spellings.
INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture, loaded_at) VALUES ('b', 'v1', ['ar', 'en'], 'Arab', 'Western', '2026-01-01');

CREATE TABLE made_entities ENGINE = Log AS
SELECT
    concat(type, '-', culture, '-', leftPad(toString(place), 3, '0')) AS entity_id, type, culture, lang, place,
    if(culture = 'Arab', ['UAE', 'United Arab Emirates', 'Syria'], ['France', 'Italy', ''])[1 + cityHash64(entity_id) % 3] AS country,
    if(culture = 'Arab' AND type = 'food', 'maps', ['wiki', 'books'][1 + place % 2]) AS source,
    concat(if(place < 10, '', type), culture, if(lang = 'ar' AND place % 7 = 0, place - 1, place)) AS shared,
    concat(if(lang = 'ar' AND cityHash64(shared) % 3 = 0, 'ال', ''), upper(lang), hex(cityHash64(shared) % 16777216), repeat(' x', cityHash64(shared, 'words') % 3)) AS text
FROM (SELECT number + 1 AS place FROM numbers(70))
ARRAY JOIN ['locations', 'food'] AS type
ARRAY JOIN ['Arab', 'Western'] AS culture
ARRAY JOIN ['ar', 'en'] AS lang
WHERE true;

CREATE TABLE made_contexts ENGINE = Log AS
SELECT kind, type, concat(kind, '-', replaceRegexpOne(type, '-.*', ''), '-', number) AS context_id
FROM (SELECT DISTINCT type FROM made_entities) AS types CROSS JOIN numbers(5) AS n
ARRAY JOIN ['qa', 'cultural', 'neutral'] AS kind;

CREATE TABLE made_corpora ENGINE = Log AS SELECT * FROM values('corpus String, corpus_lang String, lang String, normalization String, size UInt64, has_documents Bool, is_whole Bool', ('news', 'ar', 'ar', 'none', 2000000, false, true));

CREATE TABLE made_sets ENGINE = Log AS SELECT * FROM values('prompt_set String, task String, kind String, contexts UInt8, paraphrases UInt8, types Array(String), languages Array(String), first_entity UInt16, last_entity UInt16,
    version String, selection String, wording String, untreated_set String, treatment String',
    ('qa', 'qa', 'qa', 5, 1, [], ['ar', 'en'], 1, 70, 'v1', '{}', '', '', ''),
    ('infill', 'infill', 'cultural', 5, 1, [], ['ar', 'en'], 1, 70, 'v1', '{}', '', '', ''),
    ('neutral', 'infill_neutral', 'neutral', 5, 1, [], ['ar', 'en'], 1, 70, 'v1', '{}', 'n', '', ''));

CREATE TABLE made_runs ENGINE = Log AS SELECT * FROM values('model String, prompt_set String, skill Float64, lead Float64, failing Float64, pending Float64',
    ('m', 'qa', 0.4, 0.3, 0., 0.), ('m', 'infill', 0.4, 0.3, 0., 0.), ('m', 'neutral', 0.4, 0.3, 0., 0.))
