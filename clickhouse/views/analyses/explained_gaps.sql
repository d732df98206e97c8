-- How does a gap divide among frequency, polysemy, overlap, tokens and length in words? A row per model, prompt set, corpus, type, language and
-- factor that has data, and one for the remainder. The parts add up to gap, which for a CBS is the CBS less 50. They are associations, not effects.
-- in_common is how far the two cultures' distributions over the factor overlap, in percent. Under 10 the factor is confounded with culture: it has no part,
-- and whatever it does is in the remainder. The entities' source has a row only then. With too few spellings for the bins, no factor has a part.
-- Parameters: score, rule, normalization, overlap_normalization, polysemy.
SELECT
    model, prompt_set, benchmark, corpus, type, lang, score, if(is_source, 'source', e.factor) AS factor, gap,
    if(is_source, NULL, e.part) AS part, if(is_source, NULL, e.low) AS low, if(is_source, NULL, e.high) AS high,
    toUInt8(is_source OR e.confounded) AS confounded, multiIf(is_source, 100 * common, e.factor = 'remainder', NULL, e.in_common) AS in_common,
    spellings, reference_spellings, caravan_thin(least(spellings, reference_spellings)) AS thin, corpus_complete, unanswered
FROM factor_parts(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
    overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = 0) AS e
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
LEFT JOIN (SELECT *, NOT caravan_separable(common) AS is_apart FROM source_overlaps) AS sources USING (benchmark, type)
ARRAY JOIN if(e.factor = 'remainder' AND is_apart, [0, 1], [0]) AS is_source
