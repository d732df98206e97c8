-- One row per contrast and part: the part's weight in it. Every contrast is a weighted sum of rows of group_scores, and its measure says which.
--   gap        The reference's score less the group's, in one type or on average over the types. A Cultural Bias Score is that by itself.
--   group      One culture's score.
--   reference  The score of what a group is set against. If that is all the other cultures, each weighs as its trials.
CREATE TEMPORARY TABLE terms AS
WITH
    sides AS
    (
        SELECT
            s.*, group, caravan_side(s.culture, group, reference_culture) AS side, caravan_is_cbs(score) AS is_cbs,
            trials / sum(trials) OVER (PARTITION BY unit, score, type, lang, group, side) AS share_of_side,
            uniqExact(side) OVER (PARTITION BY unit, score, type, lang, group) = 2 AS has_both_sides
        FROM group_scores AS s
        INNER JOIN (SELECT unit, groups, reference_culture FROM due) AS comparisons USING (unit)
        ARRAY JOIN groups AS group
        WHERE side = 'group' OR (side = 'reference' AND NOT is_cbs)
    ),
    weighted AS
    (
        SELECT
            part, group, side, 'gap' AS measure, is_mean,
            if(side = 'group' AND NOT is_cbs, -1, 1) * share_of_side
                / uniqExact(type) OVER (PARTITION BY unit, score, lang, group, is_mean, if(is_mean, '', type)) AS weight
        FROM sides
        ARRAY JOIN [0, 1] AS is_mean
        WHERE has_both_sides OR is_cbs
        UNION ALL
        SELECT part, group, side, 'reference', 0, share_of_side FROM sides WHERE side = 'reference' AND against = 'nothing'
        UNION ALL
        SELECT part, culture, 'group', 'group', 0, 1. FROM group_scores WHERE against IN ('nothing', 'model', 'untreated')
    )
SELECT
    cityHash64(unit, score, lang, group, measure, is_mean, if(is_mean, '', type)) AS contrast, measure, group, side, is_mean, weight, part, s.* EXCEPT (part),
    -- How far the part's interval takes the contrast down, and up.
    abs(weight) * if(weight > 0, estimate - low, high - estimate) AS down,
    abs(weight) * if(weight > 0, high - estimate, estimate - low) AS up
FROM weighted
INNER JOIN group_scores AS s USING (part)
