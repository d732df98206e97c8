-- Is this model's gap larger than a baseline model's? One row per model, prompt set, language, culture and type, and one with the type 'all' for the mean over types.
-- difference is gap less base_gap, on the prompts that both answered, in whichever sets. For a Cultural Bias Score, those two are the CBS.
-- Parameters: score, baseline ('' for the one that shown_sets names).
SELECT
    model, base AS baseline, prompt_set, benchmark, type, lang, score, types, c.n + reference_n AS n, c.spellings + reference_spellings AS spellings, contexts,
    own_value AS gap, base_value AS base_gap, value AS difference, low, high, crossed_low, crossed_high, thin, c.unanswered + base_unanswered AS unanswered, culture
FROM contrasts AS c
WHERE against = 'model' AND measure = 'gap' AND score = caravan_score({score:String})
    AND if({baseline:String} = '', (benchmark, task, base) IN (SELECT benchmark, task, model FROM shown_sets WHERE is_baseline), base = {baseline:String})
