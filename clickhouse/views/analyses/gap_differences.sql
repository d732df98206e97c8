-- Is this model's gap larger than a baseline model's? A row per model, prompt set, language and type, and one with the type 'all' for the mean over types.
-- difference is gap less base_gap, on the prompts that both answered, in whichever sets. For a CBS those two are the CBS.
-- Parameters: score, baseline ('' for the one that baselines chooses).
SELECT
    model, base AS baseline, prompt_set, benchmark, type, lang, score, types, n, spellings, contexts, own_value AS gap, base_value AS base_gap,
    value AS difference, low, high, crossed_low, crossed_high, thin, sets.unanswered + base_unanswered AS unanswered
FROM contrasts(score = {score:String}, against = 'model', baseline = {baseline:String}) AS c
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
WHERE base = {baseline:String} OR {baseline:String} = ''
