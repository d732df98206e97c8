-- Does a model differ from a baseline model, on the prompts that both answered, in whichever sets? A row per model, prompt set, type, language and culture.
-- difference is the model's value less the baseline's. If no spelling differs, the interval is that of a share seen 0 times.
-- Parameters: score, baseline ('' for the one that baselines chooses).
SELECT
    model, base AS baseline, prompt_set, benchmark, type, lang, if(adds AND NOT is_cbs, sets.reference_culture, sets.culture) AS culture, entities, spellings, n,
    own_value AS value, base_value AS baseline_value, estimate AS difference, greatest(-100, c.low) AS low, least(100, c.high) AS high,
    caravan_thin(spellings) AS thin, sets.unanswered + base_unanswered AS unanswered
FROM contrast_parts(score = {score:String}, against = 'model', baseline = {baseline:String}) AS c
INNER JOIN (SELECT model, prompt_set, culture, reference_culture, unanswered FROM probes) AS sets USING (model, prompt_set)
WHERE base = {baseline:String} OR {baseline:String} = ''
