-- What is each culture's part in a contrast, with what uncertainty? A row per culture, or for a CBS one for both. estimate is the
-- culture's score, or with a base its paired difference from that. sign is how it enters a gap.
-- by_context is how far each context moves it. Some of that is the chance meeting of a spelling and a context, which estimate already
-- allows for: context_noise. The same goes for paraphrases. movers is the spellings at both ends of influence. Parameters: score, against, baseline.
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_cbs OR is_reference AS adds, 2 * adds - 1 AS sign,
    sumIf(all_entities, leads) AS entities, sumIf(size, leads) AS spellings, min(size) AS fewest_spellings, toUInt64(sumIf(asked, leads)) AS n, max(lacking) AS base_unanswered,
    100 * anyIf(share, leads) AS own_value, 100 * anyIf(other_share, leads) AS base_value, min(1 / concentration) AS clusters, sum(scatter) AS variance,
    if(against = 'nothing',
        caravan_interval(own_value / 100, variance, clusters, anyIf(all_trials, leads)),
        caravan_as_estimate((own_value - base_value, own_value - base_value - (caravan_margin(variance, clusters) AS margin), own_value - base_value + margin))) AS estimate,
    any(context_ids) AS context_ids, anyIf(contexts, leads) AS contexts, any(side_paraphrases) AS paraphrases,
    anyIf(context_moves, leads) AS by_context, sum(ifNotFinite((context_scatter - caravan_squares(context_moves) * concentration) / (1 - concentration), 0.)) AS context_noise,
    anyIf(paraphrase_moves, leads) AS by_paraphrase,
    sum(ifNotFinite((paraphrase_scatter - caravan_squares(paraphrase_moves) * concentration) / (1 - concentration), 0.)) AS paraphrase_noise,
    groupArrayArray(extremes) AS movers
FROM
(
    SELECT
        score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference, NOT (is_cbs AND is_reference) AS leads,
        sum(entities) AS all_entities, count() AS size, sum(n) AS asked, max(base_unanswered) AS lacking,
        any(own_share) AS share, any(base_share) AS other_share, any(own_trials) AS all_trials,
        sum(weight * weight) AS concentration, if(size > 1, sum(move * move) / (1 - concentration), 0.) AS scatter,
        any(ways) AS side_paraphrases, arrayFilter(cell -> cell % 256 = 1, any(cells)) AS context_ids,
        arrayCount(x -> x > 0, caravan_by_context(sumForEach(weights), side_paraphrases)) AS contexts,
        caravan_by_context(sumForEach(moves), side_paraphrases) AS context_moves, sum(caravan_squares(caravan_by_context(centred, ways))) AS context_scatter,
        caravan_by_paraphrase(sumForEach(moves), side_paraphrases) AS paraphrase_moves, sum(caravan_squares(caravan_by_paraphrase(centred, ways))) AS paraphrase_scatter,
        arrayFilter((one, i) -> i <= 3 OR i > size - 3, arraySort(groupArray((move, weight, text, is_reference))) AS ranked, arrayEnumerate(ranked)) AS extremes
    FROM
    (
        SELECT *, cells[-1] % 256 AS ways, arraySum(moves) AS move, arraySum(weights) AS weight, move / weight AS level, arrayMap((x, w) -> x - w * level, moves, weights) AS centred
        FROM influences(score = {score:String}, against = {against:String}, baseline = {baseline:String})
    )
    GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference
)
GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, adds
