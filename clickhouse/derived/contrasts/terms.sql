-- One row per contrast and part: the part's weight in it. Every contrast is a weighted sum of rows of group_scores, and its measure says which.
--   gap        The reference's score less the group's, in one type or on average over the types. A Cultural Bias Score is that by itself.
--   group      One culture's score.
--   reference  The score of what a group is set against.
-- A contrast has one or two sides in each type. A side is one part, or else all the other cultures, each weighing as its trials.
CREATE TEMPORARY TABLE terms AS
WITH
    sided AS
    (
        SELECT
            s.*, group, caravan_side(s.culture, group, reference_culture) AS side, caravan_is_cbs(score) AS is_cbs,
            cityHash64(unit, score, type, lang, group) AS pairing,
            trials / sum(trials) OVER (PARTITION BY pairing, side) AS share_of_side,
            min(side) OVER (PARTITION BY pairing) != max(side) OVER (PARTITION BY pairing) AS has_both_sides
        FROM group_scores AS s
        INNER JOIN (SELECT unit, groups, reference_culture FROM due) AS comparisons USING (unit)
        ARRAY JOIN if(s.culture = reference_culture OR reference_culture = '', arrayDistinct(arrayPushBack(groups, s.culture)), [toString(s.culture)]) AS group
        WHERE side = 'group' OR NOT is_cbs
    ),
    -- A side is one stratified sample. A culture with one spelling has no variance of its own, so its distance from the side's estimate stands in.
    varied AS
    (
        SELECT
            *, sum(share_of_side * estimate) OVER (PARTITION BY pairing, side) AS side_estimate,
            pow(share_of_side, 2) * if(clusters > 1 + 1e-9, variance, greatest(variance, pow((estimate - side_estimate) / 100, 2))) AS part_variance
        FROM sided
    ),
    summed AS
    (
        SELECT
            *, sum(part_variance) OVER whole_side AS side_variance, 1 / sum(pow(share_of_side, 2) / clusters) OVER whole_side AS side_clusters,
            caravan_sample(side_estimate / 100, side_variance, side_clusters, sum(trials) OVER whole_side) AS sample,
            sum(fewest_spellings) OVER whole_side AS side_spellings
        FROM varied
        WINDOW whole_side AS (PARTITION BY pairing, side)
    ),
    -- A share has Wilson's interval, and a paired difference has Student's. Each part has a portion of the squares of its side's reaches.
    reaching AS
    (
        SELECT
            * EXCEPT (sample),
            if(against = 'nothing', side_estimate - assumeNotNull(caravan_low(sample)), caravan_margin(side_variance, side_clusters)) AS side_down,
            if(against = 'nothing', assumeNotNull(caravan_high(sample)) - side_estimate, caravan_margin(side_variance, side_clusters)) AS side_up,
            if(side_variance > 1e-15, part_variance / side_variance, share_of_side) AS portion
        FROM summed
    ),
    weighted AS
    (
        SELECT
            *, measure, is_mean, cityHash64(unit, score, lang, group, measure, is_mean, if(is_mean, '', type)) AS contrast,
            if(measure = 'gap' AND side = 'group' AND NOT is_cbs, -1, 1) / uniqExact(type) OVER (PARTITION BY contrast) AS side_weight
        FROM reaching
        ARRAY JOIN ['gap', 'gap', 'reference', 'group'] AS measure, [0, 1, 0, 0] AS is_mean
        WHERE multiIf(
            measure = 'gap', has_both_sides OR is_cbs,
            measure = 'reference', side = 'reference' AND against = 'nothing',
            side = 'group' AND against IN ('nothing', 'model', 'untreated'))
    )
SELECT
    contrast, toLowCardinality(measure) AS measure, toLowCardinality(group) AS group, toLowCardinality(side) AS side, is_mean, part,
    unit, against, score, type, lang, entities, spellings, side_spellings, n, contexts, paraphrases,
    own_value, base_value, variance, ties_as_half, cut_off_as_right, base_unanswered,
    share_of_side, side_weight * share_of_side AS weight,
    -- How far the part takes the contrast's interval down, and up, and the degrees of freedom that it has for that.
    abs(side_weight) * sqrt(portion) * if(side_weight > 0, side_down, side_up) AS down,
    abs(side_weight) * sqrt(portion) * if(side_weight > 0, side_up, side_down) AS up,
    portion * greatest(side_clusters - 1, 0.05) AS part_df
FROM weighted
