-- What did each entity score on the prompts that both sides of a comparison answered, in whichever sets? arm is 1 for a model's own outcomes,
-- and -1 for those of base, the language or model that they are set against. Parameters: score, against, baseline.
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference, text, cells, arm, base_unanswered, cluster,
    if(against = 'nothing', arm_hits, arrayMap((x, kept) -> x * kept, arm_hits, shared)) AS hits,
    if(against = 'nothing', arm_trials, arrayMap((x, kept) -> x * kept, arm_trials, shared)) AS trials
FROM
(
    SELECT
        *, caravan_aligned(base_hits, base_cells, if(base = '', [], cells)) AS their_hits, caravan_aligned(base_trials, base_cells, if(base = '', [], cells)) AS their_trials,
        arrayMap((own, other) -> own > 0 AND other > 0, if(base = '', [], trials), their_trials) AS shared,
        -- Entities are one cluster if they share a spelling on either side.
        min(kin) OVER (PARTITION BY sipHash64(place, spelling_id)) AS cluster
    FROM
    (
        SELECT
            *, sipHash64(score, against, model, prompt_set, type, lang, is_reference) AS place,
            min(spelling_id) OVER (PARTITION BY sipHash64(place, if(base = '', spelling_id, base_spelling))) AS kin
        FROM (SELECT * FROM opposed_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String}) WHERE NOT is_base) AS own
        LEFT ANY JOIN
        (
            SELECT
                partner, any(if(against = 'language', lang, model)) AS base, any(spelling_id) AS base_spelling, min(unanswered) AS base_unanswered,
                groupArrayArray(arrayMap((cell, asked) -> cell * (asked > 0), cells, trials)) AS base_cells, groupArrayArray(hits) AS base_hits, groupArrayArray(trials) AS base_trials
            FROM opposed_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String}) AS o
            INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
            WHERE {against:String} != 'nothing' AND is_base
            GROUP BY partner
        ) AS other USING (partner)
        WHERE against = 'nothing' OR base != ''
    )
) AS pairs
ARRAY JOIN if(base = '', [1], [1, -1]) AS arm, if(base = '', [pairs.hits], [pairs.hits, their_hits]) AS arm_hits, if(base = '', [pairs.trials], [pairs.trials, their_trials]) AS arm_trials
WHERE arrayMax(trials) > 0
