-- How much better does a model do on the reference culture's entities (Tables 3, 5, 8 and 9)?
-- A row per model, prompt set, type and language. The gap is the reference culture's value less the other's, in points.
-- A side with no answer is NULL, not zero. Parameter: score.
SELECT
    model, prompt_set, benchmark, type, lang, {score:String} AS score,
    culture, toUInt64(a[7]) AS n, toUInt64(a[1]) AS spellings, (caravan_estimate(a) AS ours)[1] AS value, ours[2] AS low, ours[3] AS high,
    reference_culture, toUInt64(b[7]) AS reference_n, toUInt64(b[1]) AS reference_spellings,
    (caravan_estimate(b) AS theirs)[1] AS reference_value, theirs[2] AS reference_low, theirs[3] AS reference_high,
    (caravan_difference(theirs, ours) AS d)[1] AS gap, d[2] AS gap_low, d[3] AS gap_high,
    caravan_thin(least(a[1], b[1])) AS thin, unanswered
FROM
(
    SELECT model, prompt_set, type, lang, anyIf(m, NOT is_reference) AS a, anyIf(m, is_reference) AS b
    FROM
    (
        SELECT model, prompt_set, type, lang, is_reference, caravan_moments(hits, trials, n) AS m
        FROM spelling_scores(score = {score:String})
        GROUP BY model, prompt_set, type, lang, is_reference
    )
    GROUP BY model, prompt_set, type, lang
) AS cells
INNER JOIN probes AS sets USING (model, prompt_set)
