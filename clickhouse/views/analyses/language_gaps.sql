-- Is the gap larger in this language than in English, or else the benchmark's last language (section 3)? A row per model, prompt set, language and type,
-- and one with the type 'all' for the mean over types. difference is gap less base_gap, on the entities and contexts that the model answered in
-- both languages, in whichever sets. For a CBS those two are the CBS. Parameter: score.
SELECT
    model, prompt_set, benchmark, type, lang, base AS base_lang, score, types, n, spellings, contexts, own_value AS gap, base_value AS base_gap,
    value AS difference, low, high, crossed_low, crossed_high, thin, unanswered
FROM contrasts(score = {score:String}, against = 'language', baseline = '') AS c
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
