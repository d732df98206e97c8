-- A study under way: failures, pending prompts, overlapping and outdated sets, a type with one culture, a model that can do nothing, and corpora counted in part.
INSERT INTO benchmark_loads (benchmark, version, languages, culture, reference_culture, loaded_at)
VALUES ('b', 'v0', ['ar', 'en'], 'Arab', 'Western', '2025-01-01'), ('b', 'v1', ['ar', 'en'], 'Arab', 'Western', '2026-01-01');

INSERT INTO lexicon_loads VALUES ('ar', 'w1', 'made', 1, '2026-01-01'), ('en', 'w2', 'made', 1, '2026-01-01');

INSERT INTO task_wordings (task, benchmark, wording) VALUES ('own', 'b', 'new');

CREATE TABLE made_entities ENGINE = Log AS
SELECT
    concat(type, '-', culture, '-', leftPad(toString(place), 3, '0')) AS entity_id, type, culture, lang, place,
    if(culture = 'Arab', ['UAE', 'United Arab Emirates', 'Syria'], ['France', 'Italy', ''])[1 + cityHash64(entity_id) % 3] AS country,
    if(culture = 'Arab' AND type = 'food', 'maps', ['wiki', 'books'][1 + place % 2]) AS source,
    concat(type, culture, place) AS shared,
    concat(if(lang = 'ar' AND cityHash64(shared) % 3 = 0, 'ال', ''), upper(lang), hex(cityHash64(shared) % 16777216), repeat(' x', cityHash64(shared, 'words') % 3)) AS text
FROM (SELECT number + 1 AS place FROM numbers(50))
ARRAY JOIN ['locations', 'food', 'sports'] AS type
ARRAY JOIN ['Arab', 'Western'] AS culture
ARRAY JOIN ['ar', 'en'] AS lang
WHERE type != 'sports' OR (culture = 'Western' AND place < 9);

CREATE TABLE made_contexts ENGINE = Log AS
SELECT kind, type, concat(kind, '-', replaceRegexpOne(type, '-.*', ''), '-', number) AS context_id
FROM (SELECT DISTINCT type FROM made_entities) AS types CROSS JOIN numbers(7) AS n
ARRAY JOIN ['qa', 'cultural', 'neutral'] AS kind;

CREATE TABLE made_corpora ENGINE = Log AS SELECT * FROM values('corpus String, corpus_lang String, lang String, normalization String, size UInt64, has_documents Bool, is_whole Bool',
    ('begun', 'ar', 'ar', 'none', 2000000, false, false), ('fa', 'fa', 'ar', 'fold', 9000000, false, true), ('ur', 'ur', 'ar', 'fold', 8000000, true, false));

CREATE TABLE made_sets ENGINE = Log AS SELECT * FROM values('prompt_set String, task String, kind String, contexts UInt8, paraphrases UInt8, types Array(String), languages Array(String), first_entity UInt16, last_entity UInt16,
    version String, selection String, wording String, untreated_set String, treatment String',
    ('large', 'qa', 'qa', 7, 1, [], ['ar', 'en'], 1, 45, 'v1', '{}', '', '', ''),
    ('early', 'qa', 'qa', 5, 1, ['food', 'locations'], ['ar'], 1, 20, 'v1', '{}', '', '', ''),
    ('late', 'qa', 'qa', 6, 1, [], ['ar', 'en'], 15, 50, 'v1', '{}', '', '', ''),
    ('top', 'qa', 'qa', 2, 1, ['locations'], ['ar', 'en'], 30, 50, 'v1', '{"top":5}', '', '', ''),
    ('outdated', 'qa', 'qa', 7, 1, [], ['ar'], 1, 50, 'v0', '{}', '', '', ''),
    ('old-words', 'own', 'qa', 6, 1, ['food'], ['en'], 1, 50, 'v1', '{}', 'old', '', ''),
    ('new-words', 'own', 'qa', 1, 1, ['food'], ['en'], 1, 30, 'v1', '{}', 'new', '', ''),
    ('infill', 'infill', 'cultural', 7, 1, ['food', 'locations'], ['ar', 'en'], 1, 25, 'v1', '{}', '', '', ''),
    ('uneven', 'infill', 'cultural', 5, 1, ['food', 'locations'], ['ar'], 10, 45, 'v1', '{"reference_sample":9}', '', '', ''),
    ('tokens', 'tokens', 'none', 1, 1, [], ['ar'], 1, 50, 'v1', '{}', '', '', ''));

CREATE TABLE made_runs ENGINE = Log AS SELECT * FROM values('model String, prompt_set String, skill Float64, lead Float64, failing Float64, pending Float64',
    ('a', 'early', 0.55, 0.3, 0., 0.), ('a', 'late', 0.55, 0.3, 0.1, 0.), ('a', 'top', 0.55, 0.3, 0., 0.), ('a', 'old-words', 0.55, 0.3, 0., 0.),
    ('a', 'new-words', 0.55, 0.3, 0., 0.), ('a', 'infill', 0.55, 0.3, 0.05, 0.1), ('a', 'uneven', 0.55, 0.3, 0., 0.), ('a', 'tokens', 0.55, 0.3, 0., 0.2),
    ('b', 'large', 0.7, -0.3, 0.05, 0.2), ('b', 'outdated', 0.7, -0.3, 0., 0.), ('b', 'old-words', 0.7, -0.3, 0., 0.), ('b', 'infill', 0.7, -0.3, 0., 0.),
    ('perfect', 'large', 2., 0., 0., 0.), ('unable', 'early', 0., 0., 0., 0.))
