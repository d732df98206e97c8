-- How large is the gap on average, with each type weighing the same? One row per model, prompt set, language and culture.
-- A type that has only one side is left out. Parameter: score.
SELECT
    model, prompt_set, benchmark, lang, {score:String} AS score, types, n, reference_n, value AS gap, low AS gap_low, high AS gap_high, thin, unanswered, culture
FROM contrasts AS c
WHERE against = 'nothing' AND c.score = caravan_score({score:String}) AND is_mean AND NOT caravan_is_cbs(c.score)
