-- What is each gap, with the contexts taken as fixed? It is gaps without the crossed interval, and quicker. Parameter: score.
WITH
    sides AS
    (
        SELECT model, prompt_set, type, lang, is_reference, caravan_moments(hits, trials, n) AS side
        FROM spelling_scores(score = {score:String})
        GROUP BY model, prompt_set, type, lang, is_reference
    ),
    pairs AS
    (
        SELECT model, prompt_set, type, lang, caravan_pooled(side, NOT is_reference) AS ours, caravan_pooled(side, is_reference) AS theirs
        FROM sides
        GROUP BY model, prompt_set, type, lang
    ),
    estimates AS (SELECT *, caravan_estimate(ours) AS our_score, caravan_estimate(theirs) AS their_score FROM pairs)
SELECT
    model, prompt_set, benchmark, type, lang, {score:String} AS score,
    culture, toUInt64(ours.prompts) AS n, toUInt64(ours.spellings) AS spellings, our_score.value AS value, our_score.low AS low, our_score.high AS high,
    reference_culture, toUInt64(theirs.prompts) AS reference_n, toUInt64(theirs.spellings) AS reference_spellings,
    their_score.value AS reference_value, their_score.low AS reference_low, their_score.high AS reference_high,
    (caravan_difference(their_score, our_score) AS difference).value AS gap, difference.low AS gap_low, difference.high AS gap_high,
    caravan_thin(least(ours.spellings, theirs.spellings)) AS thin, unanswered
FROM estimates
INNER JOIN probes AS sets USING (model, prompt_set)
