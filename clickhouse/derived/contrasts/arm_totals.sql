-- One row per part and arm: what its outcomes add up to. The rivals' rows are left out, since they repeat the same comparisons.
CREATE TEMPORARY TABLE arm_totals AS
SELECT
    part, arm, any(o.stratum) AS stratum, any(part_culture) AS culture, any(o.score) AS score,
    sum(trials) AS all_trials, sum(hits) / all_trials AS share, sum(ties) AS all_ties,
    sumIf(hits, cut_off) AS cut_off_hits, sumIf(trials, cut_off) AS cut_off_trials,
    count() AS prompts, uniqExact(compared_entity) AS entities, uniqExact(context) AS contexts, max(paraphrase) AS paraphrases
FROM outcomes AS o
WHERE NOT is_rival
GROUP BY part, arm
