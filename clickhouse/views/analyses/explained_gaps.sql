-- How does a gap divide among frequency, polysemy, overlap, tokens, length in words, and any columns that the benchmark has as factors?
-- One row per model, prompt set, corpus, type, language, culture and factor that has data, and one for the remainder.
-- The parts add up to gap, which for a Cultural Bias Score is the CBS less 50. They are associations, not effects.
-- in_common is how far the two sides' distributions over the factor overlap, in percent. Under 10 the factor is confounded with culture: it has no part,
-- and whatever it does is in the remainder. The entities' source has a row only then. With too few spellings for the bins, no factor has a part.
-- Parameters: score, rule, normalization, overlap_normalization, polysemy.
SELECT
    model, prompt_set, benchmark, corpus, type, lang, score, factor, gap, part, low, high, confounded, in_common,
    spellings, reference_spellings, caravan_thin(least(spellings, reference_spellings)) AS thin, corpus_complete, unanswered, culture
FROM gap_parts
WHERE score = caravan_score({score:String})
    AND has(settings, caravan_settings({rule:String}, {normalization:String}, {overlap_normalization:String}, {polysemy:String}))
