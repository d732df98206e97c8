-- One row per comparison, prompt, score and arm: its hits and trials. arm is 1 for the run's own answer, and -1 for the base's.
-- A paired comparison has only the prompts that both arms answered, and only where the score applies to both.
-- A part is one culture's share of a comparison: its outcomes under one score, in one type and language.
CREATE TEMPORARY TABLE outcomes AS
WITH
    own AS
    (
        SELECT against, stratum, compared_entity, cluster, culture, called_for, context, paraphrase, context_id, cut_off, scores, values, weights
        FROM
        (
            SELECT * FROM prompt_scores
            WHERE task = {{literal .Name}} AND (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND entity_key IN (SELECT entity_key FROM compared_entities)
        ) AS p
        INNER JOIN (SELECT against, stratum, compared_entity, cluster, entity_key FROM compared_entities) AS e USING (entity_key)
    ),
    base AS
    (
        SELECT against, stratum, compared_entity, cluster, culture, called_for, context, paraphrase, context_id, cut_off, scores, values, weights
        FROM
        (
            SELECT * FROM prompt_scores
            WHERE (model, prompt_set) IN (SELECT base_model, arrayJoin(base_sets) FROM due) AND entity_key IN (SELECT arrayJoin(base_keys) FROM compared_entities)
        ) AS p
        INNER JOIN
        (
            SELECT against, stratum, compared_entity, cluster, base_key AS entity_key, preference
            FROM compared_entities
            ARRAY JOIN base_keys AS base_key, arrayEnumerate(base_keys) AS preference
        ) AS e USING (entity_key)
        ORDER BY preference
        LIMIT 1 BY compared_entity, context, paraphrase
    ),
    answers AS
    (
        SELECT stratum, compared_entity, cluster, culture, called_for, context, paraphrase, score, arm, was_cut_off, value, weight
        FROM (SELECT * FROM own WHERE against NOT IN ('nothing', 'neutral')) AS own
        INNER JOIN
        (
            SELECT compared_entity, context_id, cut_off AS base_cut_off, values AS base_values, weights AS base_weights FROM base WHERE against != 'neutral'
        ) AS base USING (compared_entity, context_id)
        ARRAY JOIN scores AS score, values AS own_value, weights AS own_weight, base_values AS base_value, base_weights AS base_weight
        ARRAY JOIN [1, -1] AS arm, [cut_off, base_cut_off] AS was_cut_off, [own_value, base_value] AS value, [own_weight, base_weight] AS weight
        WHERE own_value IS NOT NULL AND base_value IS NOT NULL AND own_weight > 0 AND base_weight > 0
        UNION ALL
        SELECT stratum, compared_entity, cluster, culture, called_for, context, paraphrase, score, 1, cut_off, value, weight
        FROM own
        ARRAY JOIN scores AS score, values AS value, weights AS weight
        WHERE value IS NOT NULL AND weight > 0 AND (against = 'nothing' OR (against = 'neutral' AND caravan_is_cbs(score)))
        {{- if .Aggregates}}
        UNION ALL
        -- Neutral contexts are other sentences, so their prompts are not paired. Their scores stand under the task's own names.
        SELECT
            stratum, compared_entity, cluster, culture, called_for, context, paraphrase,
            concat({{literal .Name}}, '.cbs_', caravan_aggregate(control_score)), -1, cut_off, value, weight
        FROM base
        ARRAY JOIN scores AS control_score, values AS value, weights AS weight
        WHERE against = 'neutral' AND caravan_is_cbs(control_score)
        {{- end}}
    )
{{- if .Aggregates}},
    -- A context that names no culture serves each of the groups in turn.
    callings AS
    (
        SELECT stratum, called_for, toUInt8(1) AS is_cbs, group, reference_culture
        FROM (SELECT DISTINCT unit, stratum FROM compared_entities) AS strata
        INNER JOIN (SELECT unit, arrayJoin(groups) AS group, reference_culture FROM due) AS comparisons USING (unit)
        ARRAY JOIN ['', group] AS called_for
    ),
    -- For a Cultural Bias Score, each entity of the culture that a context calls for is compared with each of its rivals, which are the reference's entities.
    -- Among equal likelihoods the rivals come first, so that a tie is no preference.
    sided AS
    (
        SELECT
            stratum, compared_entity, cluster, context, paraphrase, score, arm, was_cut_off, value, weight, is_cbs,
            toLowCardinality(if(is_cbs, group, culture)) AS part_culture, is_cbs AND culture != group AS is_rival
        FROM (SELECT *, toUInt8(caravan_is_cbs(score)) AS is_cbs FROM answers) AS a
        LEFT JOIN callings USING (stratum, called_for, is_cbs)
        WHERE NOT is_cbs OR (group != '' AND caravan_side(culture, group, reference_culture) != '')
    ),
    ranked AS
    (
        SELECT
            *, cityHash64(stratum, part_culture, score) AS part,
            countIf(is_rival) OVER in_context AS rivals, countIf(NOT is_rival) OVER in_context AS called,
            countIf(is_rival) OVER rising AS rivals_so_far, countIf(NOT is_rival) OVER rising AS called_so_far,
            countIf(is_rival) OVER equals AS equal_rivals, (rank() OVER rising + count() OVER rising) / 2 AS mean_rank
        FROM sided
        WINDOW
            rising AS (PARTITION BY part, arm, context, paraphrase ORDER BY value, is_rival DESC),
            equals AS (PARTITION BY part, arm, context, paraphrase ORDER BY value RANGE BETWEEN CURRENT ROW AND CURRENT ROW),
            in_context AS (PARTITION BY part, arm, context, paraphrase)
    )
-- This is where a Cultural Bias Score becomes hits and trials. A trial is a comparison, and a hit is one in which the rival is the likelier.
-- The rivals have rows too, with the same comparisons seen from their side, since they are a sample as well.
SELECT
    part, stratum, part_culture, score,
    toInt8(arm) AS arm, toUInt8(is_rival) AS is_rival, compared_entity, cluster, context, paraphrase,
    multiIf(NOT is_cbs, assumeNotNull(value) * weight, is_rival, toFloat64(called_so_far), toFloat64(rivals - rivals_so_far)) AS hits,
    multiIf(NOT is_cbs, weight, is_rival, toFloat64(called), toFloat64(rivals)) AS trials,
    toUInt32(is_cbs * equal_rivals) AS ties, mean_rank / (rivals + called) AS standing, toUInt8(was_cut_off) AS cut_off
FROM ranked
WHERE trials > 0
{{- else}}
SELECT
    cityHash64(stratum, part_culture, score) AS part, stratum, culture AS part_culture, score,
    toInt8(arm) AS arm, toUInt8(0) AS is_rival, compared_entity, cluster, context, paraphrase,
    assumeNotNull(value) * weight AS hits, weight AS trials, toUInt8(0) AS ties, toUInt8(was_cut_off) AS cut_off
FROM answers
{{- end}}
