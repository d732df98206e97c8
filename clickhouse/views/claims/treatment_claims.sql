-- Which claims can be made of the treatments? base is the treatment's name. The columns are those that claims tries.
SELECT benchmark, claim, score, model, prompt_set, type, is_mean, types, lang, treatment AS base, factor,
    estimate, low, high, crossed_low, crossed_high, df, ties_shared, trimmed, influential, limits, contexts, thin, base_unanswered
FROM
(
    SELECT benchmark, 'treated_gap' AS claim, score, model, prompt_set, type, is_mean, types, lang, '' AS factor,
        value AS estimate, low, high, crossed_low, crossed_high, df, ties_shared, trimmed, influential, limits, contexts, thin, base_unanswered
    FROM contrasts(score = '*', against = 'untreated', baseline = '')
    WHERE NOT is_mean OR length(types) > 1
    UNION ALL
    -- The effect on a CBS is the treated gap.
    SELECT p.benchmark, 'treatment_effect', score, model, prompt_set, type, 0, [toString(type)], lang, if(is_reference, reference_culture, culture),
        effect, low, high, crossed_low, crossed_high, df, NULL, trimmed, influential, [], contexts, caravan_thin(spellings), base_unanswered
    FROM treated_parts(score = '*') AS p
    INNER JOIN (SELECT prompt_set, culture, reference_culture FROM prompt_sets) AS sets USING (prompt_set)
    WHERE score IN (SELECT score FROM scores WHERE place > 0)
) AS c
INNER JOIN treated_sets AS t USING (prompt_set)
