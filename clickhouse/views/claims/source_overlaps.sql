-- What share of their sources do the two cultures' entities of each type have in common?
SELECT benchmark, type, sum(least(ours / our_total, theirs / their_total)) AS common
FROM
(
    SELECT
        benchmark, type, sumIf(entities, c.culture = b.culture) AS ours, sumIf(entities, c.culture = reference_culture) AS theirs,
        sum(ours) OVER (PARTITION BY benchmark, type) AS our_total, sum(theirs) OVER (PARTITION BY benchmark, type) AS their_total
    FROM composition AS c
    INNER JOIN benchmarks AS b USING (benchmark)
    GROUP BY benchmark, type, source
)
WHERE our_total > 0 AND their_total > 0
GROUP BY benchmark, type
