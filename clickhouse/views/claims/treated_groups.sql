-- What does each treatment do to the entities of one polysemy, frequency bin or token count, as they were before it? Those go by the default rules,
-- and by each language's largest corpus. For a CBS the reference entities are all kept, and are taken as fixed. Parameter: score.
WITH
    spellings AS
    (
        SELECT model, prompt_set, benchmark, type, lang, is_reference, spelling_id, count() AS size, sum(asked_of) AS n,
            sum(own_hits) AS hits, sum(own_size) AS trials, sum(other_hits) AS base_hits, sum(other_size) AS base_trials
        FROM influences(score = {score:String}, against = 'untreated', baseline = '')
        ARRAY JOIN
            base_spellings AS spelling_id, cultures AS is_reference, asked AS asked_of, sizes AS own_size, arrayMap(row -> arraySum(row), caravan_rows(h, cells)) AS own_hits,
            arrayMap(row -> arraySum(row), caravan_rows(h0, cells)) AS other_hits, arrayMap(row -> arraySum(row), caravan_rows(t0, cells)) AS other_size
        WHERE own_size > 0 AND NOT (is_cbs AND is_reference)
        GROUP BY model, prompt_set, benchmark, type, lang, is_reference, spelling_id
    ),
    groups AS
    (
        SELECT
            model, prompt_set, s.benchmark AS benchmark, s.type AS type, s.lang AS lang, is_reference, factor, level, sum(size) AS entities, count() AS spellings, toUInt64(sum(s.n)) AS n,
            sum(hits) / sum(trials) AS share, sum(base_hits) / sum(base_trials) AS base_share, sum(trials * trials) / pow(sum(trials), 2) AS concentration,
            (groupArray(hits) - groupArray(trials) * share) / sum(trials) - (groupArray(base_hits) - groupArray(base_trials) * base_share) / sum(base_trials) AS moves
        FROM spellings AS s
        LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
        LEFT JOIN (SELECT spelling_id, counts FROM frequencies(normalization = 'none') ORDER BY corpus_words DESC, corpus LIMIT 1 BY spelling_id) AS f ON f.spelling_id = s.spelling_id
        LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
        ARRAY JOIN
            ['polysemy', 'frequency', 'tokens'] AS factor,
            [if(empty(polysemous), NULL, toInt8(polysemous[1])), if(empty(counts), NULL, caravan_bin(counts[caravan_default_rule(s.lang)])), if(n_tokens = 0, NULL, toInt8(caravan_token_bin(n_tokens)))] AS level
        WHERE level IS NOT NULL
        GROUP BY model, prompt_set, benchmark, type, lang, is_reference, factor, level
    )
SELECT
    model, prompt_set, benchmark, type, lang, is_reference, factor, level, entities, spellings, n, 100 * base_share AS untreated, 100 * share AS treated, treated - untreated AS effect,
    caravan_margin(caravan_squares(moves) * if(spellings > 1, 1 / (1 - concentration), 0.), 1 / concentration) AS margin
FROM groups
