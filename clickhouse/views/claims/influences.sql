-- How far does each cluster of spellings move its culture's estimate, in each cell? An estimate is the share of arm 1, less that of any arm -1.
-- Over a culture's clusters and cells, moves adds up to 0 and weights to 1. For a CBS the entities are first compared within each cell,
-- which gives both cultures the same share. Parameters: score, against, baseline.
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference,
    any(layout) AS cells, max(lacking) AS base_unanswered, min(name) AS text, countIf(arm = 1) AS entities,
    sumIf(if(is_cbs, arraySum(t), arrayCount(trial -> trial > 0, t)), arm = 1) AS n,
    anyIf(share, arm = 1) AS own_share, anyIf(share, arm = -1) AS base_share, anyIf(total, arm = 1) AS own_trials,
    sumForEach(arrayMap((hit, trial) -> (hit - share * trial) * scale, h, t)) AS moves, sumForEachIf(arrayMap(trial -> trial * scale, t), arm = 1) AS weights
FROM
(
    SELECT *, is_reference, cluster, name, h, t, totals[is_reference + 1] AS total, all_hits[is_reference + 1] / total AS share, arm / total AS scale
    FROM
    (
        SELECT
            score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, arm, any(cells) AS layout, max(base_unanswered) AS lacking,
            groupArray(is_reference) AS cultures, groupArray(cluster) AS clusters, groupArray(text) AS names,
            -- groupArrayForEach turns rows of entities into rows of cells, and back.
            if(is_cbs, arrayReduce('groupArrayForEach', arrayMap((likelihoods, each) -> caravan_preferred(likelihoods, each),
                groupArrayForEachIf(hits, is_cbs), caravan_sides(trials, is_reference, is_cbs) AS sides)),
                groupArrayIf(hits, NOT is_cbs)) AS hit_rows,
            if(is_cbs, arrayReduce('groupArrayForEach', arrayMap(each -> caravan_compared(each), sides)), groupArrayIf(trials, NOT is_cbs)) AS trial_rows,
            caravan_by_culture(arrayMap(row -> arraySum(row), hit_rows), cultures) AS all_hits, caravan_by_culture(arrayMap(row -> arraySum(row), trial_rows), cultures) AS totals
        FROM paired_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String})
        GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, arm
    )
    ARRAY JOIN cultures AS is_reference, clusters AS cluster, names AS name, hit_rows AS h, trial_rows AS t
    WHERE arrayMax(t) > 0
)
GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference, cluster
