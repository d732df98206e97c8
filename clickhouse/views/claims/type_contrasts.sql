-- What do the two cultures' parts add up to in each type? The squares are those of the interval's reach each way, and unsteadiness gives their degrees of freedom.
-- extremes has -1 for a side of the comparison on which both cultures score under 5%, and 1 for one on which both score over 95%. Parameters: score, against, baseline.
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, toString(type) AS kind, lang,
    sum(n) AS asked, sum(spellings) AS size, min(fewest_spellings) AS fewest, max(base_unanswered) AS lacking,
    sum(sign * own_value) AS own, sum(sign * base_value) AS other, sum(tied) AS ties,
    sum(pow(assumeNotNull(estimate - if(adds, low, high)), 2) AS below) AS down_squared,
    sum(pow(assumeNotNull(estimate - if(adds, high, low)), 2) AS above) AS up_squared,
    sum(pow(below + above, 2) / greatest(clusters - 1, 0.05)) AS unsteadiness,
    any(context_ids) AS ids, max(contexts) AS units, any(paraphrases) AS ways,
    sumForEach(arrayMap(x -> sign * x, by_context)) AS context_moves, sum(context_noise) AS context_chance,
    sumForEach(arrayMap(x -> sign * x, by_paraphrase)) AS paraphrase_moves, sum(paraphrase_noise) AS paraphrase_chance,
    groupArrayArray(arrayMap(mover -> (sign * mover.1, mover.2, mover.3, mover.4), movers)) AS signed,
    if(is_cbs, [], arrayFilter(end -> end != 0, arraySlice(
        [(min(own_value) > 95) - (max(own_value) < 5), (min(base_value) > 95) - (max(base_value) < 5)], 1, 1 + (against != 'nothing')))) AS extremes
FROM contrast_parts(score = {score:String}, against = {against:String}, baseline = {baseline:String})
GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, kind, lang
HAVING is_cbs OR count() = 2
