-- One row per mean over types in which some spelling has several types: what that adds to the squares of the interval's reach, down and up.
-- Such a spelling is one cluster, so its moves in all its types add up before they are squared.
CREATE TEMPORARY TABLE shared_spellings AS
WITH
    means AS (SELECT contrast, part, weight, down, up, variance FROM terms WHERE is_mean),
    shared AS
    (
        SELECT cluster FROM compared_entities GROUP BY unit, lang, cluster HAVING min(stratum) != max(stratum)
    ),
    concentrations AS
    (
        SELECT part, is_rival, sum(weight * weight) AS concentration FROM spelling_moves GROUP BY part, is_rival
    ),
    -- Each part's moves are scaled so that their squares add up to 1. If no spelling moves the part, their weights stand in.
    scaled AS
    (
        SELECT
            contrast, cluster, down, up,
            sign(means.weight) * if(variance > 1e-15, move * sqrt(caravan_correction(concentration) / variance), (NOT is_rival) * m.weight / sqrt(concentration)) AS pull
        FROM (SELECT * FROM spelling_moves WHERE cluster IN shared) AS m
        INNER JOIN concentrations USING (part, is_rival)
        INNER JOIN means USING (part)
    )
-- The interval is never made narrower than it would be for types that share nothing.
SELECT contrast, greatest(0., sum(joint_down)) AS shared_down, greatest(0., sum(joint_up)) AS shared_up
FROM
(
    SELECT contrast, pow(sum(pull * down), 2) - sum(pow(pull * down, 2)) AS joint_down, pow(sum(pull * up), 2) - sum(pow(pull * up, 2)) AS joint_up
    FROM scaled
    GROUP BY contrast, cluster
)
GROUP BY contrast
