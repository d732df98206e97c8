-- How large is the gap on average, with each type weighing the same? A row per model, prompt set and language.
-- Types with only one culture are left out. Parameter: score.
SELECT
    model, prompt_set, benchmark, lang, score, arraySort(groupArray(type)) AS types, sum(g.n) AS n, sum(g.reference_n) AS reference_n,
    avg(g.gap) AS gap,
    gap - sqrt(sum(pow(g.gap - g.gap_low, 2))) / count() AS gap_low,
    gap + sqrt(sum(pow(g.gap_high - g.gap, 2))) / count() AS gap_high,
    max(g.thin) AS thin, unanswered
FROM fixed_gaps(score = {score:String}) AS g
WHERE g.gap IS NOT NULL
GROUP BY model, prompt_set, benchmark, lang, score, unanswered
