-- One row per benchmark, type and culture: how much of the distribution over sources its entities have in common with those of its reference.
CREATE TEMPORARY TABLE source_overlaps AS
WITH
    by_source AS
    (
        SELECT
            benchmark, type, group,
            sumIf(entities, caravan_side(c.culture, group, reference_culture) = 'group') AS group_entities,
            sumIf(entities, caravan_side(c.culture, group, reference_culture) = 'reference') AS reference_entities,
            group_entities / sum(group_entities) OVER whole_type AS group_share,
            reference_entities / sum(reference_entities) OVER whole_type AS reference_share
        FROM (SELECT * FROM composition WHERE benchmark IN (SELECT benchmark FROM due) AND culture != 'Foreign') AS c
        INNER JOIN (SELECT benchmark, arrayJoin(groups) AS group, reference_culture FROM benchmarks) AS compared USING (benchmark)
        GROUP BY benchmark, type, group, source
        WINDOW whole_type AS (PARTITION BY benchmark, type, group)
    )
SELECT benchmark, type, group AS culture, sum(least(group_share, reference_share)) AS sources_in_common
FROM by_source
WHERE isFinite(group_share) AND isFinite(reference_share)
GROUP BY benchmark, type, group
