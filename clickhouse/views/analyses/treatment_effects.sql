-- What happens when one thing about the entity is changed? effect is treated less untreated, in points, on the prompts that have both.
-- A row per model, treated set, type, language and culture, whose factor is 'all'; and one for each level of the factors polysemy, frequency and tokens, which
-- are as in by_polysemy, by_frequency's bin and by_tokens. left_out is the entities of the untreated set that have no such prompt. Parameter: score.
SELECT
    model, treatment, prompt_set, e.benchmark AS benchmark, type, lang, if(is_reference, sets.reference_culture, sets.culture) AS culture, factor, level,
    entities, if(factor = 'all', toUInt64(greatest(offered, entities) - entities), NULL) AS left_out, spellings, n, untreated, treated, effect, low, high, crossed_low, crossed_high,
    caravan_thin(spellings) AS thin, unanswered
FROM
(
    SELECT model, prompt_set, benchmark, type, lang, is_reference, 'all' AS factor, NULL AS level, entities, spellings, n, untreated, treated, effect, low, high, crossed_low, crossed_high
    FROM treated_parts(score = {score:String})
    UNION ALL
    SELECT model, prompt_set, benchmark, type, lang, is_reference, factor, level, entities, spellings, n, untreated, treated, effect, greatest(-100, effect - margin), least(100, effect + margin), NULL, NULL
    FROM treated_groups(score = {score:String})
) AS e
INNER JOIN
(
    SELECT p.model AS model, p.prompt_set AS prompt_set, p.treatment AS treatment, untreated_set, p.culture AS culture, p.reference_culture AS reference_culture, p.unanswered + base.unanswered AS unanswered
    FROM probes AS p
    INNER JOIN treated_sets AS t ON t.prompt_set = p.prompt_set
    LEFT JOIN probes AS base ON base.model = p.model AND base.prompt_set = t.untreated_set
) AS sets USING (model, prompt_set)
LEFT JOIN
(
    SELECT model, prompt_set AS untreated_set, type, lang, is_reference, count() AS offered FROM entity_scores(score = {score:String}) GROUP BY ALL
) AS whole USING (model, untreated_set, type, lang, is_reference)
