-- One row per comparison, entity and language: where both sides' answers are, and which cluster the entity is in.
-- Against a base, only the entities that the base has too are here. Those that a tagger saw in fine-tuning are left out.
CREATE TEMPORARY TABLE compared_entities AS
WITH
    own AS
    (
        SELECT
            due.unit AS unit, against, e.model AS model, e.prompt_set AS prompt_set, entity_id, entity_key, type, culture, country, lang, text, spelling_id,
            culture = reference_culture AS is_reference, base_model, base_sets, if(against = 'language', base, lang) AS base_lang
        FROM (SELECT * FROM asked_entities WHERE task = {{literal .Name}} AND (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND NOT seen) AS e
        INNER JOIN due ON due.model = e.model AND due.prompt_set = e.prompt_set
        WHERE NOT (against = 'language' AND lang = base)
    ),
    -- A base may have an entity in several sets. They are put in order, the most nearly complete first.
    bases AS
    (
        SELECT
            unit, entity_id, lang AS base_lang, any(spelling_id) AS base_spelling_id,
            min(if(is_own_run, 0, unanswered)) AS base_unanswered,
            arraySort((key, place) -> place, groupArray(entity_key), groupArray((unanswered, prompt_set))) AS base_keys
        FROM
        (
            SELECT * FROM asked_entities
            WHERE (model, prompt_set) IN (SELECT base_model, arrayJoin(base_sets) FROM due) AND NOT seen
                AND entity_id IN (SELECT entity_id FROM asked_entities WHERE task = {{literal .Name}} AND (model, prompt_set) IN (SELECT model, prompt_set FROM due))
        ) AS e
        INNER JOIN
        (
            SELECT unit, base_model AS model, arrayJoin(base_sets) AS prompt_set, (model, prompt_set) = (d.model, d.prompt_set) AS is_own_run FROM due AS d
        ) AS comparisons USING (model, prompt_set)
        INNER JOIN (SELECT model, prompt_set, unanswered FROM runs) AS base_runs USING (model, prompt_set)
        GROUP BY unit, entity_id, base_lang
    ),
    -- Entities are one cluster if they share a spelling on either side. Each takes the least spelling that it is linked to.
    linked AS
    (
        SELECT
            *, cityHash64(unit, type, lang) AS stratum,
            min(spelling_id) OVER (PARTITION BY stratum, culture, if(against = 'nothing', spelling_id, base_spelling_id)) AS linked_spelling
        FROM own
        LEFT JOIN bases USING (unit, entity_id, base_lang)
        WHERE against = 'nothing' OR notEmpty(base_keys)
    )
SELECT
    unit, against, stratum, cityHash64(unit, entity_key) AS compared_entity, entity_key, base_keys, base_unanswered,
    cityHash64(culture, min(linked_spelling) OVER (PARTITION BY stratum, culture, spelling_id)) AS cluster,
    entity_id, type, culture, is_reference, country, lang, text, spelling_id, base_spelling_id
FROM linked
