-- One row per comparison, score, measure, culture, language and type, and for a gap one over all types: its value and its 95% intervals, in points.
-- A contrast is a weighted sum of rows of group_scores; terms.sql has the weights, and units.sql what a run can be set against.
CREATE TABLE contrasts
(
    against             LowCardinality(String),
    score               LowCardinality(String),
    measure             LowCardinality(String),
    model               LowCardinality(String),
    prompt_set          LowCardinality(String),
    benchmark           LowCardinality(String),
    task                LowCardinality(String),
    base                LowCardinality(String), -- A language, a model, or the set of neutral contexts.
    treatment           LowCardinality(String),
    untreated_set       LowCardinality(String),
    culture             LowCardinality(String),
    reference_culture   LowCardinality(String),
    lang                LowCardinality(String),
    type                LowCardinality(String), -- 'all' for the mean, in which each type weighs the same.
    is_mean             UInt8,
    types               Array(String),
    entities            UInt64,
    n                   UInt64,
    reference_n         UInt64,
    spellings           UInt64,
    reference_spellings UInt64,
    contexts            UInt64,
    thin                UInt8,
    own_value           Float64,
    base_value          Float64,
    value               Float64,           -- own_value less base_value.
    neutral             Float64,           -- The value that would be no bias.
    low                 Float64,           -- These two take the contexts as fixed.
    high                Float64,
    df                  Float64,
    crossed_low         Nullable(Float64), -- These two take the contexts and paraphrases as samples too. They need 5 of either in every type.
    crossed_high        Nullable(Float64),
    with_ties_as_half   Float64,           -- The value, if a tie in a Cultural Bias Score counted as half.
    with_cut_off_right  Float64,           -- The value, if every reply that was cut off had been right.
    without_influential Float64,           -- The value without the three spellings that do most to take it from neutral.
    influential         Array(String),
    floor_types         UInt32,            -- In how many types both sides score under 5%, in the run or in its base.
    ceiling_types       UInt32,            -- The same for over 95%.
    unanswered          UInt64,
    base_unanswered     UInt64
)
ORDER BY (against, score, measure, model, prompt_set);

INSERT INTO contrasts
WITH
    by_side AS
    (
        SELECT
            contrast, type, max(contexts) AS side_contexts, max(paraphrases) AS side_paraphrases,
            any(measure = 'gap' AND NOT caravan_is_cbs(score)) AS is_one_of_two, any(against != 'nothing') AS is_paired,
            sum(share_of_side * own_value) AS side_value, sum(share_of_side * base_value) AS side_base_value
        FROM terms
        GROUP BY contrast, type, side
    ),
    by_type AS
    (
        SELECT
            contrast, type, max(side_contexts) AS type_contexts, greatest(type_contexts, max(side_paraphrases)) >= 5 AS can_be_crossed,
            any(is_one_of_two) AND (max(side_value) < 5 OR (any(is_paired) AND max(side_base_value) < 5)) AS at_floor,
            any(is_one_of_two) AND (min(side_value) > 95 OR min(side_base_value) > 95) AS at_ceiling
        FROM by_side
        GROUP BY contrast, type
    ),
    over_types AS
    (
        SELECT
            contrast, arraySort(groupArray(type)) AS types, min(type_contexts) AS contexts, min(can_be_crossed) AS is_crossed,
            sum(at_floor) AS floor_types, sum(at_ceiling) AS ceiling_types
        FROM by_type
        GROUP BY contrast
    ),
    -- The parts are independent samples, so the reaches of their intervals add up in squares. For two parts, that is Newcombe's method.
    sums AS
    (
        SELECT
            contrast, unit, score, measure, group AS culture, lang, is_mean, if(is_mean, 'all', any(t.type)) AS type,
            sumIf(t.entities, side = 'group') AS entities, sumIf(t.n, side = 'group') AS n, sumIf(t.n, side = 'reference') AS reference_n,
            sumIf(t.spellings, side = 'group') AS spellings, sumIf(t.spellings, side = 'reference') AS reference_spellings,
            caravan_thin(min(side_spellings)) AS thin, max(t.base_unanswered) AS base_unanswered,
            sum(weight * t.own_value) AS own_value, sum(weight * t.base_value) AS base_value, own_value - base_value AS value,
            if(any(against = 'nothing') AND caravan_is_cbs(score), 50, 0) AS neutral, toInt8(if(value < neutral, -1, 1)) AS way,
            sum(down * down) AS down_squared, sum(up * up) AS up_squared,
            ifNotFinite(pow(down_squared + up_squared, 2) / sumIf(pow(down * down + up * up, 2) / part_df, part_df > 0), 0.) AS df,
            -- A score is from 0 to 100, and a difference of scores from -100 to 100.
            sum(least(weight * if(against = 'nothing', 0, -100), weight * 100)) AS least_value,
            sum(greatest(weight * if(against = 'nothing', 0, -100), weight * 100)) AS most_value,
            value + sum(weight * ties_as_half) AS with_ties_as_half, value + sum(weight * cut_off_as_right) AS with_cut_off_right
        FROM terms AS t
        GROUP BY contrast, unit, score, measure, group, lang, is_mean
    ),
    reaches AS
    (
        SELECT *, sqrt(down_squared + shared_down) AS reach_down, sqrt(up_squared + shared_up) AS reach_up
        FROM sums
        LEFT JOIN shared_spellings USING (contrast)
    )
SELECT
    unit, against, score, measure, model, prompt_set, benchmark, task, base, treatment, untreated_set, culture, reference_culture, lang, type, is_mean, types,
    entities, n, reference_n, spellings, reference_spellings, contexts, thin, own_value, base_value, value, neutral,
    greatest(least_value, value - reach_down) AS low, least(most_value, value + reach_up) AS high, df,
    if(is_crossed, least(low, greatest(least_value, value - caravan_widened(reach_down, df, added_variance, added_unsteadiness))), NULL) AS crossed_low,
    if(is_crossed, greatest(high, least(most_value, value + caravan_widened(reach_up, df, added_variance, added_unsteadiness))), NULL) AS crossed_high,
    with_ties_as_half, with_cut_off_right, value - influence AS without_influential, influential, floor_types, ceiling_types, unanswered, base_unanswered
FROM reaches
INNER JOIN over_types USING (contrast)
INNER JOIN crossed_variances USING (contrast)
INNER JOIN influential_spellings USING (contrast, way)
INNER JOIN due USING (unit)
