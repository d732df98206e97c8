-- What is the Cultural Bias Score on average, with each type weighing the same? A row per model, prompt set, language and aggregate.
SELECT
    model, prompt_set, benchmark, lang, substring(caravan_score(score), 5) AS aggregate, types, n, value AS cbs, low, high, crossed_low, crossed_high, thin, unanswered
FROM contrasts(score = '*.cbs', against = 'nothing', baseline = '') AS c
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
WHERE is_mean AND prompt_set NOT IN (SELECT prompt_set FROM control_sets)
