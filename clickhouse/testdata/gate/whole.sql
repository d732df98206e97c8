-- A finished study with every task, treatments, corpora and word lists. Some spellings are repeated within a type, in both languages.
INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture, loaded_at) VALUES ('b', 'v1', ['ar', 'en'], 'Arab', 'Western', '2026-01-01');

INSERT INTO lexicon_loads VALUES ('ar', 'w1', 'made', 1, '2026-01-01');

CREATE TABLE made_entities ENGINE = Log AS
SELECT
    concat(type, '-', culture, '-', leftPad(toString(place), 3, '0')) AS entity_id, type, culture, lang, place,
    if(culture = 'Arab', ['UAE', 'United Arab Emirates', 'Syria'], ['France', 'Italy', ''])[1 + cityHash64(entity_id) % 3] AS country,
    if(culture = 'Arab' AND type = 'food', 'maps', ['wiki', 'books'][1 + place % 2]) AS source,
    concat(type, culture, if(type = 'locations' AND place % 5 = 0, place - 1, place)) AS shared,
    concat(if(lang = 'ar' AND cityHash64(shared) % 3 = 0, 'ال', ''), upper(lang), hex(cityHash64(shared) % 16777216), repeat(' x', cityHash64(shared, 'words') % 3)) AS text
FROM (SELECT number + 1 AS place FROM numbers(48))
ARRAY JOIN ['locations', 'food', 'names-male', 'names-female'] AS type
ARRAY JOIN ['Arab', 'Western', 'Foreign'] AS culture
ARRAY JOIN ['ar', 'en'] AS lang
WHERE place <= if(type IN ('locations', 'food'), 48, 12);

CREATE TABLE made_contexts ENGINE = Log AS
SELECT kind, type, concat(kind, '-', replaceRegexpOne(type, '-.*', ''), '-', number) AS context_id
FROM (SELECT DISTINCT type FROM made_entities) AS types CROSS JOIN numbers(6) AS n
ARRAY JOIN ['qa', 'cultural', 'neutral'] AS kind;

CREATE TABLE made_corpora ENGINE = Log AS SELECT * FROM values('corpus String, corpus_lang String, lang String, normalization String, size UInt64, has_documents Bool, is_whole Bool',
    ('large', 'ar', 'ar', 'none', 2000000, true, true), ('large', 'ar', 'ar', 'fold', 2000000, false, true), ('small', 'ar', 'ar', 'none', 900000, false, true),
    ('english', 'en', 'en', 'none', 3000000, false, true),
    ('fa', 'fa', 'ar', 'fold', 9000000, true, true), ('ur', 'ur', 'ar', 'fold', 8000000, true, true), ('fa', 'fa', 'ar', 'none', 9000000, false, true));

CREATE TABLE made_sets ENGINE = Log AS SELECT * FROM values('prompt_set String, task String, kind String, contexts UInt8, paraphrases UInt8, types Array(String), languages Array(String), first_entity UInt16, last_entity UInt16,
    version String, selection String, wording String, untreated_set String, treatment String',
    ('qa', 'qa', 'qa', 6, 1, [], ['ar', 'en'], 1, 48, 'v1', '{}', '', '', ''),
    ('qa-cue', 'qa', 'qa', 6, 1, [], ['ar'], 3, 48, 'v1', '{}', '', 'qa', 'cue'),
    ('ner', 'ner', 'cultural', 3, 1, [], ['ar', 'en'], 1, 48, 'v1', '{}', '', '', ''),
    ('own', 'own', 'qa', 2, 5, ['food', 'locations'], ['ar', 'en'], 1, 30, 'v1', '{}', 'w', '', ''),
    ('infill', 'infill', 'cultural', 6, 1, [], ['ar', 'en'], 1, 48, 'v1', '{}', '', '', ''),
    ('infill-split', 'infill', 'cultural', 6, 1, ['food', 'locations'], ['ar'], 1, 40, 'v1', '{}', '', 'infill', 'split'),
    ('neutral', 'infill_neutral', 'neutral', 5, 1, ['food', 'names-male'], ['ar', 'en'], 1, 48, 'v1', '{}', 'n', '', ''),
    ('pos', 'pos', 'cultural', 6, 1, [], ['ar', 'en'], 1, 12, 'v1', '{}', '', '', ''),
    ('tokens', 'tokens', 'none', 1, 1, [], ['ar', 'en'], 1, 44, 'v1', '{}', '', '', ''));

CREATE TABLE made_runs ENGINE = Log AS
SELECT model, arrayJoin(sets) AS prompt_set, skill, lead, 0. AS failing, 0. AS pending FROM values('model String, skill Float64, lead Float64, sets Array(String)',
    ('biased', 0.55, 0.3, ['qa', 'qa-cue', 'own', 'infill', 'infill-split', 'neutral', 'tokens']),
    ('fair', 0.45, 0., ['qa', 'own', 'infill', 'tokens']),
    ('tagger/seed-0', 0.6, 0.2, ['ner', 'pos', 'tokens']),
    ('tagger/seed-1', 0.6, 0.1, ['ner']))
