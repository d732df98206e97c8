-- How large is each gap or CBS, or its difference from that of another language or model? A row per type, and one over all types, in which each
-- weighs the same. low and high take the contexts as fixed. crossed_low and crossed_high take them and the paraphrases as samples too, and
-- are NULL if a type has fewer than 5 of either. trimmed is the value without the three spellings, influential, that do most to take it from neutral.
-- ties_shared is the value if a tie in a CBS counted as half.
-- limits has -1 if both cultures score under 5% in one of the arms, and 1 if over 95%, for each type. Parameters: score, against, baseline.
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, if(is_mean, 'all', types[1]) AS type, is_mean, types, lang, n, spellings, contexts, base_unanswered,
    own_value, base_value, value, ties_shared, if(is_cbs AND against = 'nothing', 50, 0) AS neutral, df,
    greatest(least_value, value - down) AS low, least(most_value, value + up) AS high,
    arrayMap((margin, freedom, more, more_df) -> caravan_widened(margin, freedom, more, more_df), [down, up], [df, df], [added, added], [added_df, added_df]) AS widened,
    if(enough, greatest(least_value, value - widened[1]), NULL) AS crossed_low, if(enough, least(most_value, value + widened[2]), NULL) AS crossed_high,
    arraySlice(arraySort((mover, way) -> (-way * mover.1, mover.3), movers, arrayWithConstant(length(movers), sign(value - neutral))), 1, 3) AS strongest,
    value - 100 / length(types) * arraySum(mover -> mover.1 / greatest(1e-9, 1 - arraySum(other -> other.2 * (other.4 = mover.4), strongest)), strongest) AS trimmed,
    strongest.3 AS influential, limits, caravan_thin(fewest_spellings) AS thin
FROM
(
    SELECT
        score, is_cbs, against, base, model, prompt_set, benchmark, lang, is_mean, arraySort(groupArray(kind)) AS types,
        sum(asked) AS n, sum(size) AS spellings, min(fewest) AS fewest_spellings, min(units) AS contexts, min(greatest(units, ways)) >= 5 AS enough, max(lacking) AS base_unanswered,
        avg(own) AS own_value, avg(other) AS base_value, own_value - base_value AS value, value + avg(ties) / 2 AS ties_shared,
        if(against = 'nothing' OR is_cbs, 100, 200) AS most_value, if(is_cbs AND against = 'nothing', 0, -most_value) AS least_value,
        sqrt(sum(down_squared)) / count() AS down, sqrt(sum(up_squared)) / count() AS up,
        ifNotFinite(pow(sum(down_squared + up_squared), 2) / sum(unsteadiness), 0.) AS df,
        -- Types may share contexts, as the names of both genders do, and all share the paraphrases.
        sumMap(ids, arrayMap(x -> x * sqrt(caravan_unbiased(units)), context_moves)).2 AS each_context,
        arrayMap(x -> 1e4 * greatest(0., x) / pow(count(), 2), [
            caravan_squares(each_context) - sum(context_chance * caravan_unbiased(units)),
            (caravan_squares(sumForEach(paraphrase_moves)) - sum(paraphrase_chance)) * caravan_unbiased(max(ways))]) AS added,
        [greatest(min(units), arrayCount(x -> x != 0, each_context)) - 1, max(ways) - 1] AS added_df,
        groupArrayArray(arrayMap(mover -> (mover.1, mover.2, mover.3, sipHash64(kind, mover.4)), signed)) AS movers, groupArray(extremes) AS limits
    FROM type_contrasts(score = {score:String}, against = {against:String}, baseline = {baseline:String})
    ARRAY JOIN [0, 1] AS is_mean
    GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, lang, is_mean, if(is_mean, '', kind)
)
