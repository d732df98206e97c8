-- What are each spelling's hits and trials? For a CBS, a hit is an entity's rank in a context, as a share. Parameter: score, as named_scores takes it.
SELECT score, model, prompt_set, benchmark, type, lang, is_reference, spelling_id, any(name) AS text, sum(h) AS hits, sum(t) AS trials
FROM
(
    SELECT
        score, model, prompt_set, benchmark, type, lang, groupArray(is_reference) AS cultures, groupArray(spelling_id) AS ids, groupArray(text) AS names,
        if(is_cbs, arrayReduce('sumForEach', arrayMap((likelihoods, sides) -> caravan_standing(likelihoods, sides),
            groupArrayForEachIf(hits, is_cbs), caravan_sides(trials, is_reference, is_cbs))), groupArray(arraySum(hits))) AS all_hits,
        groupArray(arraySum(trials)) AS all_trials
    FROM outcomes(score = {score:String})
    WHERE prompt_set NOT IN set_aside
    GROUP BY score, is_cbs, model, prompt_set, benchmark, type, lang
)
ARRAY JOIN cultures AS is_reference, ids AS spelling_id, names AS name, all_hits AS h, all_trials AS t
WHERE t > 0
GROUP BY score, model, prompt_set, benchmark, type, lang, is_reference, spelling_id
