-- Is the gap larger in this language than in English, or else in the benchmark's last language (section 3)?
-- One row per model, prompt set, language, culture and type, and one with the type 'all' for the mean over types.
-- difference is gap less base_gap, on the entities and contexts that the model answered in both languages, in whichever sets.
-- For a Cultural Bias Score, those two are the CBS. Parameter: score.
SELECT
    model, prompt_set, benchmark, type, lang, base AS base_lang, score, types, c.n + reference_n AS n, c.spellings + reference_spellings AS spellings, contexts,
    own_value AS gap, base_value AS base_gap, value AS difference, low, high, crossed_low, crossed_high, thin, unanswered, culture
FROM contrasts AS c
WHERE against = 'language' AND score = caravan_score({score:String})
