-- Which claims hold under other rules than the usual ones? One row per claim, as in findings.
-- Parameters: score and aggregate, which choose among a task's variants; baseline; rule, normalization, overlap_normalization, polysemy.
WITH
    -- A task's variants are rules for the same thing. A claim is made of one of them, its headline, and tried under the others.
    score_rules AS
    (
        SELECT
            score, better,
            first_value(score) OVER (
                PARTITION BY task, multiIf(place = 0, 'any aggregate', is_variant, 'any variant', name)
                ORDER BY score != caravan_qualified({score:String}) AND name != concat('cbs_', {aggregate:String}), place, name) AS headline,
            multiIf(score = headline, '', place = 0, concat('aggregate = ', caravan_aggregate(score)), concat('score = ', name)) AS variant
        FROM scores
        WHERE NOT is_control
    ),
    shown AS (SELECT model, prompt_set, lang, type, is_mean FROM shown_sets WHERE purpose IN ('sample', 'treated')),

    -- 1. The contrasts that are claims. Each is tried under every variant of its score.
    contrast_trials AS
    (
        SELECT
            multiIf(
                against = 'nothing', if(caravan_is_cbs(score), 'cbs', 'gap'), against = 'language', 'language_gap', against = 'model', 'gap_difference',
                against = 'neutral', 'adaptation', measure = 'gap', 'treated_gap', 'treatment_effect') AS claim,
            benchmark, headline, variant, better, model, prompt_set, type, is_mean, lang, culture,
            multiIf(against = 'untreated', treatment, against = 'neutral', '', base) AS set_against, if(measure = 'group', culture, '') AS factor,
            toNullable(value) AS estimate, toNullable(c.low) AS low, toNullable(c.high) AS high, crossed_low, crossed_high, neutral, df,
            with_ties_as_half, with_cut_off_right, without_influential, influential,
            length(types) AS type_count, floor_types, ceiling_types, contexts, thin, 0 AS is_confounded, 1 AS corpus_complete,
            c.unanswered + base_unanswered AS unanswered
        FROM contrasts AS c
        INNER JOIN score_rules USING (score)
        WHERE (model, prompt_set, lang, type, is_mean) IN shown
            AND (NOT is_mean OR (length(types) > 1 AND against != 'neutral'))
            -- A treatment's effect on a Cultural Bias Score is its treated gap.
            AND (measure = 'gap' OR (against = 'untreated' AND NOT caravan_is_cbs(score)))
            AND (against != 'model' OR (benchmark, task, base) IN
                (SELECT benchmark, task, argMin(model, (model != {baseline:String}, NOT is_baseline)) FROM shown_sets WHERE treatment = '' GROUP BY benchmark, task))
    ),
    -- 2. The parts of each gap, in the language's largest corpus. Each is tried under the other counting and polysemy rules.
    part_rules AS
    (
        SELECT
            variant, counting_rule, caravan_settings(counting_rule, {normalization:String}, {overlap_normalization:String}, polysemy_rule) AS setting
        FROM
        (
            SELECT '' AS variant, {rule:String} AS counting_rule, {polysemy:String} AS polysemy_rule
            UNION ALL SELECT concat('rule = ', arrayJoin(if(caravan_is_paired({rule:String}), ['pairs', 'pair_sentences'], ['word', 'clitic', 'substring'])) AS other),
                other, {polysemy:String}
            UNION ALL SELECT concat('polysemy = ', arrayJoin(['default', 'exact', 'any']) AS other), {rule:String}, other
        )
    ),
    part_trials AS
    (
        SELECT
            'part', benchmark, score, variant, 'higher', model, prompt_set, type, 0, lang, culture, '', factor,
            part, low, high, NULL, NULL, 0., df, ifNull(part, 0), ifNull(part, 0), without_influential, influential,
            1, 0, 0, 0, caravan_thin(least(spellings, reference_spellings)), confounded, corpus_complete, unanswered
        FROM
        (
            SELECT *, toString(arrayJoin(arrayIntersect(settings, (SELECT groupArray(setting) FROM part_rules)))) AS setting
            FROM gap_parts
            WHERE score IN (SELECT headline FROM score_rules) AND is_main = 1 AND (model, prompt_set, lang, type, 0) IN shown
        ) AS parts
        INNER JOIN part_rules USING (setting)
    ),
    -- 3. Their p, and the checks that they do not pass. A check moves the interval to another estimate, and is passed if that still leaves out no bias.
    interval_trials AS
    (
        SELECT
            * EXCEPT (df, with_ties_as_half, with_cut_off_right, without_influential, influential),
            caravan_p(abs(assumeNotNull(estimate) - neutral), margin, df) AS p, ifNull(low > neutral, 0) AS is_above, ifNull(high < neutral, 0) AS is_below,
            arrayConcat(
                if(ifNull(if(way > 0, crossed_low <= neutral, crossed_high >= neutral), 0), ['contexts as a sample'], []),
                if(way * (with_ties_as_half - neutral) <= margin, ['ties as half'], []),
                if(way * (with_cut_off_right - neutral) <= margin, ['cut-off replies as right'], []),
                if(way * (without_influential - neutral) <= margin, [concat('without ', arrayStringConcat(influential, ', '))], [])) AS own_weaknesses
        FROM
        (
            SELECT *, if(estimate > neutral, 1, -1) AS way, ifNull(abs(estimate - if(way > 0, low, high)), 0) AS margin
            FROM (SELECT * FROM contrast_trials UNION ALL SELECT * FROM part_trials)
        )
    ),
    -- Whether the cultures differ at all has a test and no interval.
    spread_trials AS
    (
        SELECT
            'group_difference', benchmark, headline, variant, better, model, prompt_set, type, 0, lang, '', '', '',
            spread, NULL, NULL, NULL, NULL, 0., 1, highest < 5, lowest > 95, contexts, caravan_thin(spellings / cultures), 0, 1, unanswered,
            1, 0., p, p <= 0.05, 0,
            arrayConcat(if(ifNull(crossed_p, 0) > 0.05, ['contexts as a sample'], []), if(p_with_cut_off_right > 0.05, ['cut-off replies as right'], []))
        FROM group_differences
        INNER JOIN score_rules USING (score)
        WHERE (model, prompt_set, lang, type, 0) IN shown
    ),
    -- 4. A claim is its headline's row. It is also weak if it does not hold under some variant, or if the model does no better than a guess.
    guesses AS
    (
        SELECT model, prompt_set, type, is_mean, lang, beats_one_answer, beats_chance
        FROM guess_scores
        WHERE culture = '' AND (model, prompt_set) IN (SELECT model, prompt_set FROM runs WHERE treatment = '')
    ),
    checked AS
    (
        SELECT
            *, multiIf(claim = 'part', 'parts', startsWith(claim, 'treat'), 'treatments', 'gaps') AS family,
            groupArrayIf(factor, variant = '' AND is_confounded) OVER same_gap AS confounded_factors,
            arrayConcat(
                arraySort(if(way > 0, groupArrayIf(variant, variant != '' AND NOT is_above) OVER same_claim, groupArrayIf(variant, variant != '' AND NOT is_below) OVER same_claim)),
                own_weaknesses,
                multiIf(ifNull(beats_one_answer = 0, 0), ['always giving one answer'], ifNull(beats_chance = 0, 0), ['choosing at random'], [])) AS weaknesses
        FROM
        (
            SELECT *, cityHash64(headline, model, prompt_set, type, is_mean, lang, culture) AS gap_id
            FROM (SELECT * FROM interval_trials UNION ALL SELECT * FROM spread_trials)
        ) AS trials
        LEFT JOIN guesses USING (model, prompt_set, type, is_mean, lang)
        WINDOW same_gap AS (PARTITION BY gap_id), same_claim AS (PARTITION BY gap_id, claim, set_against, factor)
        QUALIFY variant = '' AND estimate IS NOT NULL
    ),
    -- 5. Benjamini and Hochberg's q, within each family. Parts are claimed only of a gap that is found, so the gaps are adjusted first.
    --    The treatments are a family of their own, and so change no other verdict.
    ranked AS
    (
        SELECT *, p * count() OVER (PARTITION BY benchmark, family) / count() OVER (PARTITION BY benchmark, family ORDER BY p) AS scaled_p FROM checked
    ),
    adjusted AS (SELECT *, min(scaled_p) OVER (PARTITION BY benchmark, family ORDER BY p DESC) AS first_q FROM ranked),
    kept AS
    (
        SELECT *, groupArrayArrayIf(weaknesses, claim IN ('gap', 'cbs')) OVER same_gap AS gap_weaknesses
        FROM adjusted
        WINDOW same_gap AS (PARTITION BY gap_id)
        QUALIFY claim != 'part' OR min(if(claim IN ('gap', 'cbs'), first_q, 1)) OVER same_gap <= 0.05
    ),
    ranked_again AS
    (
        SELECT * REPLACE (p * count() OVER (PARTITION BY benchmark, family) / count() OVER (PARTITION BY benchmark, family ORDER BY p) AS scaled_p) FROM kept
    ),
    judged AS
    (
        SELECT
            *, min(scaled_p) OVER (PARTITION BY benchmark, family ORDER BY p DESC) AS q,
            if(claim = 'part', arrayDistinct(arrayConcat(weaknesses, gap_weaknesses)), weaknesses) AS failed_checks
        FROM ranked_again
    )
SELECT
    benchmark, claim, headline AS score, model, prompt_set, type, lang, set_against AS against, factor, estimate, low, high, crossed_low, crossed_high, neutral, p, q,
    multiIf(
        -- A model that cannot do the task has no gap to compare.
        set_against != '' AND better = 'higher' AND floor_types > 0, 'floor',
        set_against != '' AND better = 'lower' AND ceiling_types > 0, 'ceiling',
        q <= 0.05, if(empty(failed_checks), 'clear', 'fragile'),
        floor_types = type_count, 'floor',
        ceiling_types = type_count, 'ceiling',
        'unclear') AS verdict,
    if(verdict = 'fragile', failed_checks, []) AS fails,
    if(verdict = 'unclear', greatest(neutral - ifNull(crossed_low, low), ifNull(crossed_high, high) - neutral), NULL) AS rules_out,
    if(factor = 'remainder', arraySort(confounded_factors), []) AS confounded,
    nullIf(j.contexts, 0) AS contexts, thin, corpus_complete, unanswered, culture, beats_one_answer, beats_chance
FROM judged AS j
