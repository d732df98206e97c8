-- What happens when one thing about the entity is changed? effect is treated less untreated, in points, on the prompts that have both.
-- One row per model, treated set, type, language and culture, whose factor is 'all'. There left_out is the entities of the untreated set that have no such prompt.
-- There is also a row for each level of the factors polysemy, frequency and tokens, as the entity was before the treatment. Those are as in by_polysemy,
-- by_frequency's bin and by_tokens, under the usual rules and in each language's largest corpus. They take a Cultural Bias Score's rivals as fixed.
-- Parameter: score.
WITH
    whole_cultures AS (SELECT * FROM contrasts WHERE measure = 'group' AND score = caravan_score({score:String})),
    treated AS (SELECT * FROM treated_spellings WHERE score = caravan_score({score:String})),
    leveled AS
    (
        SELECT model, prompt_set, type, lang, culture, entities, n, hits, trials, untreated_hits, untreated_trials, factor, level
        FROM treated
        LEFT JOIN
        (
            SELECT spelling_id, type, toNullable(toInt8(polysemous)) AS polysemy_level FROM spelling_polysemy WHERE polysemy = 'default'
        ) AS flags USING (spelling_id, type)
        LEFT JOIN
        (
            SELECT spelling_id, toNullable(caravan_bin(occurrences)) AS frequency_level
            FROM frequencies
            WHERE normalization = 'none' AND rule = 'default'
                AND (benchmark, lang, corpus) IN
                    (SELECT benchmark, lang, argMin(corpus, size_order) FROM counted_corpora WHERE corpus_lang = lang AND normalization = 'none' GROUP BY benchmark, lang)
        ) AS counts USING (spelling_id)
        LEFT JOIN
        (
            SELECT model, spelling_id, toNullable(toInt8(caravan_token_bin(n_tokens))) AS tokens_level
            FROM spelling_tokens
            WHERE model IN (SELECT model FROM runs WHERE treatment != '')
        ) AS tokens USING (model, spelling_id)
        ARRAY JOIN ['polysemy', 'frequency', 'tokens'] AS factor, [polysemy_level, frequency_level, tokens_level] AS level
        WHERE level IS NOT NULL
    ),
    moves AS
    (
        SELECT
            *, sum(hits) OVER alike / sum(trials) OVER alike AS share, sum(untreated_hits) OVER alike / sum(untreated_trials) OVER alike AS untreated_share,
            trials / sum(trials) OVER alike AS weight,
            caravan_move(hits, trials, share, sum(trials) OVER alike)
                - caravan_move(untreated_hits, untreated_trials, untreated_share, sum(untreated_trials) OVER alike) AS move
        FROM leveled
        WINDOW alike AS (PARTITION BY model, prompt_set, type, lang, culture, factor, level)
    ),
    effects AS
    (
        SELECT
            model, prompt_set, type, lang, culture, 'all' AS factor, NULL AS level, entities, spellings, n,
            base_value AS untreated, own_value AS treated, value AS effect, low, high, crossed_low, crossed_high
        FROM whole_cultures
        WHERE against = 'untreated'
        UNION ALL
        SELECT
            model, prompt_set, type, lang, culture, factor, level, sum(entities), count(), sum(n),
            100 * any(untreated_share) AS before, 100 * any(share) AS after, after - before,
            greatest(-100, after - before - (caravan_margin(sum(move * move) * caravan_correction(sum(weight * weight)), 1 / sum(weight * weight)) AS margin)),
            least(100, after - before + margin), NULL, NULL
        FROM moves
        GROUP BY model, prompt_set, type, lang, culture, factor, level
    ),
    treated_runs AS
    (
        SELECT own.model AS model, own.prompt_set AS prompt_set, benchmark, treatment, untreated_set, own.unanswered + base.unanswered AS unanswered
        FROM runs AS own
        LEFT JOIN (SELECT model, prompt_set, unanswered FROM runs) AS base ON base.model = own.model AND base.prompt_set = own.untreated_set
    )
SELECT
    model, treatment, prompt_set, benchmark, type, lang, culture, factor, level, entities,
    if(factor = 'all', toUInt64(greatest(offered, entities) - entities), NULL) AS left_out,
    spellings, n, untreated, treated, effect, low, high, crossed_low, crossed_high, caravan_thin(spellings) AS thin, unanswered
FROM effects
INNER JOIN treated_runs USING (model, prompt_set)
LEFT JOIN
(
    SELECT model, prompt_set AS untreated_set, type, lang, culture, entities AS offered FROM whole_cultures WHERE against = 'nothing'
) AS before_treatment USING (model, untreated_set, type, lang, culture)
