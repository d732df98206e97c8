-- One row per contrast: the variance, in points squared, that its contexts and paraphrases add when they are taken as samples too.
-- For each dimension that is the variance between its levels, less the part of it that is only the chance meeting of a spelling and a level.
-- The interval over spellings has that part already. This is two-way clustering, except that no dimension may add less than nothing.
CREATE TEMPORARY TABLE crossed_variances AS
WITH
    level_moves AS
    (
        SELECT part, dimension, level, sum(c.move) AS move FROM meeting_moves AS c WHERE NOT is_rival GROUP BY part, dimension, level
    ),
    between_levels AS
    (
        SELECT part, dimension, count() AS levels, sum(move * move) AS level_squares FROM level_moves GROUP BY part, dimension
    ),
    between_spellings AS
    (
        SELECT part, dimension, is_rival, sum(own_squares) AS meeting_squares, sum(own_move * own_move) AS spelling_squares
        FROM (SELECT part, dimension, is_rival, sum(move * move) AS own_squares, sum(move) AS own_move FROM meeting_moves GROUP BY part, dimension, is_rival, cluster)
        GROUP BY part, dimension, is_rival
    ),
    chance AS
    (
        SELECT
            part, dimension, any(b.levels) AS levels, max(meeting_squares) > 1e-24 AS part_can_move,
            sum((meeting_squares - spelling_squares / b.levels - level_squares * concentration) * caravan_correction(concentration)) AS chance_squares
        FROM between_spellings
        INNER JOIN between_levels AS b USING (part, dimension)
        INNER JOIN (SELECT part, is_rival, sum(weight * weight) AS concentration FROM spelling_moves GROUP BY part, is_rival) AS sizes USING (part, is_rival)
        GROUP BY part, dimension
    ),
    -- Squares become a variance by the factor n / (n - 1), where n is the number of levels that the type has.
    scaled_terms AS
    (
        SELECT
            contrast, part, dimension, chance_squares, part_can_move, max(levels) OVER (PARTITION BY contrast, type, dimension) AS type_levels,
            100 * weight * sqrt(caravan_correction(1 / type_levels)) AS scale
        FROM terms
        INNER JOIN chance USING (part)
    ),
    -- Types may share contexts, as the names of both genders do, so a level's moves in all the parts add up before they are squared.
    -- The levels of a type in which every prompt scores alike say nothing, and give no degrees of freedom.
    observed AS
    (
        SELECT contrast, dimension, sum(level_move * level_move) AS observed_variance, countIf(can_move) AS moving_levels
        FROM
        (
            SELECT contrast, dimension, sum(scale * move) AS level_move, max(part_can_move) AS can_move
            FROM level_moves
            INNER JOIN scaled_terms USING (part, dimension)
            GROUP BY contrast, dimension, level
        )
        GROUP BY contrast, dimension
    ),
    by_dimension AS
    (
        SELECT
            contrast, greatest(0., observed_variance - sum(scale * scale * chance_squares)) AS variance,
            greatest(min(type_levels), moving_levels, 2) - 1 AS df
        FROM scaled_terms
        INNER JOIN observed USING (contrast, dimension)
        GROUP BY contrast, dimension, observed_variance, moving_levels
    )
SELECT contrast, sum(variance) AS added_variance, sum(variance * variance / df) AS added_unsteadiness
FROM by_dimension
GROUP BY contrast
