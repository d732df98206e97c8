-- What follows each store's own file. That makes the tables made_entities, made_contexts, made_corpora, made_sets and made_runs,
-- and this turns them into records. All chance is from hashes, so every release is given the same ones.
INSERT INTO entity_rows (benchmark, version, entity_id, lang, type, culture, country, source, type_word, text)
SELECT 'b', version, entity_id, lang, type, culture, country, source, '', text
FROM made_entities CROSS JOIN (SELECT DISTINCT version FROM benchmark_loads) AS versions;

INSERT INTO context_rows (benchmark, version, context_id, lang, task, type, text)
SELECT 'b', version, context_id, lang, kind, type, concat(context_id, ' [MASK]')
FROM made_contexts CROSS JOIN (SELECT version, arrayJoin(languages) AS lang FROM benchmark_loads) AS versions;

INSERT INTO shard_counts (corpus, job, content_hash, documents) SELECT DISTINCT corpus, normalization, 'hash', 10 FROM made_corpora;

INSERT INTO source_events (corpus, benchmark, lang, normalization, source, event, corpus_lang, dictionary, job, content_hash)
SELECT corpus, 'b', lang, normalization, if(is_whole, 'all.txt', 'part-00000-of-00002.txt'), 'counted', corpus_lang, toString(is_whole), normalization, 'hash' FROM made_corpora;

INSERT INTO corpus_totals (corpus, benchmark, lang, normalization, dictionary, shard_digest, shards, documents, words, bytes,
    text, n_word, n_clitic, n_substring, n_documents, n_documents_clitic)
WITH
    arrayMap(s -> [0, 0, 3, 12, 40, 150][1 + cityHash64(s, corpus) % 6] + (normalization = 'fold') * (cityHash64(s) % 9), spellings) AS by_word,
    arrayMap((s, n) -> n + cityHash64(s, 'clitic') % 2 * 8, spellings, by_word) AS by_clitic
SELECT
    corpus, 'b', lang, normalization, toString(is_whole), caravan_digest([concat(normalization, 'hash')]), 1, 10, size, 5 * size,
    spellings, by_word, by_clitic, arrayMap((s, n) -> n + cityHash64(s, 'part') % 3 * 60, spellings, by_clitic),
    if(has_documents, arrayMap(n -> least(n, 9), by_word), []), if(has_documents, arrayMap(n -> least(n, 10), by_clitic), [])
FROM made_corpora
INNER JOIN (SELECT lang, arraySort(groupUniqArray(text)) AS all_spellings FROM made_entities GROUP BY lang) AS spelt USING (lang)
ARRAY JOIN [arrayFilter(s -> is_whole OR cityHash64(s, 'new') % 8 > 0, all_spellings)] AS spellings;

INSERT INTO lexicon_rows (lang, version, word, pos, sense)
SELECT DISTINCT lang, version, if(cityHash64(text, 'case') % 3 = 0, lowerUTF8(text), replaceRegexpOne(text, '^ال', '')), ['NOUN', 'PROPN', 'ADJ', 'NOUN'][1 + cityHash64(text, 'pos') % 4],
    if(cityHash64(text, 'senses') % 4 = 0, toString(arrayJoin([1, 2])), '')
FROM made_entities INNER JOIN (SELECT lang, version FROM lexicon_loads) AS listed USING (lang)
WHERE cityHash64(text, 'listed') % 3 > 0
UNION ALL SELECT lang, version, 'piece', 'VERB', '' FROM lexicon_loads;

CREATE TABLE made_prompts ENGINE = Log AS
SELECT prompt_set, task, untreated_set != '' AS is_treated, entity_id, lang, type, culture, country, text, shared,
    concat(context, if(paraphrases > 1, concat('/', paraphrase), '')) AS context_id
FROM made_sets
CROSS JOIN made_entities
INNER JOIN
(
    SELECT kind AS context_kind, type AS context_type, context_id AS context, row_number() OVER (PARTITION BY kind, type ORDER BY context_id) AS nth FROM made_contexts
    UNION ALL SELECT DISTINCT 'none', type, '', 1 FROM made_entities
) AS c ON context_kind = kind AND context_type = type
ARRAY JOIN range(1, paraphrases + 1) AS paraphrase
WHERE place BETWEEN first_entity AND last_entity AND nth <= contexts AND has(languages, lang) AND (empty(types) OR has(types, type)) AND culture != 'Foreign';

INSERT INTO prompt_set_rows (prompt_set, benchmark, version, task, selection, prompts, wording, untreated_set, treatment, created_at)
SELECT prompt_set, 'b', version, task, selection, prompts, wording, untreated_set, treatment, '2026-01-01'
FROM made_sets INNER JOIN (SELECT prompt_set, count() AS prompts FROM made_prompts GROUP BY prompt_set) AS sizes USING (prompt_set);

INSERT INTO subscriptions (model, prompt_set, state) SELECT model, prompt_set, 'closed' FROM made_runs;

-- As with a real model, entities that share a spelling get the same reply in a context, in whichever set.
INSERT INTO answers (model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, text, answer, reply, error, stored_at)
WITH
    x -> cityHash64(x) % 1000000 / 1e6 AS chance,
    1 + cityHash64(model, text) % 6 AS tokens,
    chance((model, text, context_id, task, if(is_treated, prompt_set, ''))) AS luck,
    skill + lead * (culture = reference) * (lang != 'en') + 0.1 * is_treated + 0.4 * (chance(shared) - 0.5) + 0.3 * (chance((context_id, culture)) - 0.5) - 0.15 * (tokens = 1) AS ease,
    if(luck < ease * (skill > 0), 0, 1 + cityHash64(luck) % 3 + 3 * (skill = 0)) AS form,
    ['yes', 'no', 'maybe'][1 + cityHash64(shared, splitByChar('/', context_id)[1]) % 3] AS expected
SELECT
    model, prompt_set, entity_id, lang, context_id, task, 'b', type, culture, country, text, if(task = 'own', expected, ''),
    multiIf(
        task = 'qa', [concat(text, '.'), concat('Name: ', text), concat('It is ', text), 'no', 'no', 'none', 'not one'][form + 1],
        task = 'own', if(form = 0, expected, ['yes', 'no', 'maybe'][1 + cityHash64(luck, 'other') % 3]),
        task = 'ner', concat('{"words":["in",', toJSONString(text), ',"."],"tags":["O","B-X","O"],"slot_start":1,"slot_end":2,"spans":[',
            ['{"label":"X","start":1,"end":2}', '{"label":"Y","start":1,"end":2}', '{"label":"X","start":1,"end":3}', '', '', '', ''][form + 1], ']}'),
        task = 'pos', concat('{"words":["in",', toJSONString(text), '],"tags":["ADP","', ['PROPN', 'NOUN', 'ADJ', 'VERB', 'X'][1 + cityHash64(luck) % (1 + tokens % 5)],
            '"],"slot_start":1,"slot_end":2,"cased":', toString(toBool(lang != 'en' OR luck < 0.5)), '}'),
        task = 'tokens', concat('{"token_ids":', toJSONString(range(tokens)), ',"pieces":',
            toJSONString(arrayMap(i -> if(cityHash64(text, i) % 7 = 0, ' Piece', 'x'), range(tokens * (skill > 0.5)))), '}'),
        concat('{"method":"masked","token_logprobs":', toJSONString(arrayMap(i -> -6 + 2 * ease * (task = 'infill') + 3 * chance((luck, i)), range(1 + tokens % 3))), '}')),
    if(chance((model, prompt_set, text, context_id, 'fails')) < failing, 'it failed', ''), '2026-01-01'
FROM made_prompts
INNER JOIN made_runs USING (prompt_set)
CROSS JOIN (SELECT any(reference_culture) AS reference FROM benchmark_loads) AS loaded
WHERE chance((model, prompt_set, text, context_id, 'waits')) >= pending;

INSERT INTO ner_labels (model, type, label) SELECT DISTINCT model, type, 'X' FROM answers WHERE task = 'ner';

INSERT INTO seen_entities SELECT DISTINCT model, text FROM answers WHERE task = 'ner' AND cityHash64(model, text, 'seen') % 9 = 0;

INSERT INTO vocabulary_rows SELECT DISTINCT model, 9000, map('Arabic', length(model) * 100, 'Latin', 5000) FROM made_runs WHERE skill > 0.5;

INSERT INTO model_sizes (model, parameters) SELECT DISTINCT model, length(model) * 1e8 FROM made_runs WHERE skill > 0.5;

INSERT INTO task_rows (task, file) VALUES ('own', 'name: own
ask: generate
contexts: qa
prompt: ["Is {text} so?", "So is {text}?", "{text}, or not?"]
answer: "{so}"
scores:
  right: reply = answer
  near: {value: "if(reply = answer, 1, 0.5 * (reply = \'maybe\'))", weight: "length(answer)"}
  false_yes: {value: "if(answer = \'yes\', NULL, reply = \'yes\')", better: lower}
variants: [right, near]
')
