-- What is each culture's part in a contrast, with what uncertainty? A row per culture, or for a CBS one for both, whose variances then add.
-- estimate is the score, or its paired difference from the base's. sign is how it enters a gap. Some of the spread of by_context is the chance
-- meeting of a spelling and a context, which estimate already allows for: context_noise. The same goes for paraphrases.
-- movers is the three clusters at each end of influence: their move, weight, spelling and culture. Parameters: score, against, baseline.
WITH
    arrayMap((culture, size) -> toFloat64(culture = side AND size > 0), cultures, sizes) AS kept,
    arraySort(one -> one.1, arrayFilter(one -> one.3 % 2 = side, arrayZip(cluster_moves, cluster_weights, moved.clusters))) AS ranked,
    ranked.1 AS moves, caravan_squares(ranked.2) AS concentration, if(length(ranked) > 1, 1 / (1 - concentration), 0.) AS correction,
    arrayMap((k, times) -> k * times, kept, repeats) AS counted,
    caravan_by_context(by_cell, moved.paraphrases) AS context_moves, caravan_by_paraphrase(by_cell, moved.paraphrases) AS paraphrase_moves
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, adds, 2 * adds - 1 AS sign, any(moved.base_unanswered) AS base_unanswered,
    100 * any(own_share) AS own_value, 100 * any(base_share) AS base_value, 100 * any(moved.tied) AS tied,
    toUInt64(argMin(arraySum(kept), side)) AS entities, argMin(length(ranked), side) AS spellings, min(length(ranked)) AS fewest_spellings,
    toUInt64(argMin(arrayDotProduct(asked, kept), side)) AS n, min(1 / concentration) AS clusters,
    own_value - base_value AS estimate,
    (arrayMap(
        (points, variance, k, all_trials, is_paired) -> if(is_paired,
            arrayMap(margin -> caravan_as_estimate((points, points - margin, points + margin)), [caravan_margin(variance, k)])[1],
            caravan_interval(points / 100, variance, k, all_trials)),
        [estimate], [sum(caravan_squares(moves) * correction)], [clusters], [any(own_trials)], [base != ''])[1] AS bounds).low AS low, bounds.high AS high,
    any(moved.context_ids) AS context_ids, any(moved.contexts) AS contexts, any(moved.paraphrases) AS paraphrases, any(context_moves) AS by_context, any(paraphrase_moves) AS by_paraphrase,
    sum(caravan_noise(arrayDotProduct(context_squares, counted), moves, context_moves, moved.contexts, concentration) * correction) AS context_noise,
    sum(caravan_noise(arrayDotProduct(paraphrase_squares, counted), moves, paraphrase_moves, moved.paraphrases, concentration) * correction * (moved.paraphrases > 1)) AS paraphrase_noise,
    groupArrayArray(arrayMap(one -> (one.1, one.2, texts[indexOf(keys, one.3)], side),
        arrayConcat(arraySlice(ranked, 1, 3), arraySlice(ranked, greatest(4, length(ranked) - 2))))) AS movers,
    any(arrayZip(moved.clusters, cluster_moves)) AS all_moves, any(arrayZip(keys, texts)) AS all_texts
FROM influences(score = {score:String}, against = {against:String}, baseline = {baseline:String}) AS moved
ARRAY JOIN arrayDistinct(arrayMap(key -> key % 2, moved.clusters)) AS side
GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, adds
