-- Does a model differ from a baseline model, on the prompts that both answered, in whichever sets? One row per model, prompt set, type, language and culture.
-- difference is the model's value less the baseline's. If no spelling differs, the interval is that of a share seen 0 times.
-- Parameters: score, baseline ('' for the one that shown_sets names).
SELECT
    model, base AS baseline, prompt_set, benchmark, type, lang, culture, entities, spellings, n,
    own_value AS value, base_value AS baseline_value, c.value AS difference, low, high,
    caravan_thin(spellings) AS thin, c.unanswered + base_unanswered AS unanswered
FROM contrasts AS c
WHERE against = 'model' AND measure = 'group' AND score = caravan_score({score:String})
    AND if({baseline:String} = '', (benchmark, task, base) IN (SELECT benchmark, task, model FROM shown_sets WHERE is_baseline), base = {baseline:String})
