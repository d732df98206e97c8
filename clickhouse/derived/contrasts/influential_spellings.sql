-- One row per contrast and way, which is 1 or -1: the three spellings that do most to move it that way, and how far it would move back without them.
CREATE TEMPORARY TABLE influential_spellings AS
WITH
    -- Moves are rounded so that equal ones are put in order by their spelling, and not by rounding errors.
    extremes AS
    (
        SELECT part, is_rival, cluster, move, weight AS share_of_trials, direction
        FROM spelling_moves
        ARRAY JOIN [1, -1] AS direction
        ORDER BY round(direction * move, 12) DESC, cluster
        LIMIT 3 BY part, is_rival, direction
    ),
    strongest AS
    (
        SELECT contrast, direction * sign(weight) AS way, part, is_rival, cluster, 100 * weight * move AS points, share_of_trials
        FROM extremes
        INNER JOIN (SELECT contrast, part, weight FROM terms) AS weights USING (part)
        ORDER BY round(way * points, 10) DESC, cluster, part
        LIMIT 3 BY contrast, way
    ),
    -- Without some spellings, the rest of their side weighs more.
    removed AS
    (
        SELECT *, points / greatest(1e-9, 1 - sum(share_of_trials) OVER (PARTITION BY contrast, way, part, is_rival)) AS shift FROM strongest
    )
SELECT contrast, toInt8(way) AS way, sum(shift) AS influence, arraySort((name, size) -> (-size, name), groupArray(spelling), groupArray(round(way * points, 10))) AS influential
FROM removed
INNER JOIN (SELECT cluster, min(text) AS spelling FROM compared_entities GROUP BY cluster) AS spellings USING (cluster)
GROUP BY contrast, way
