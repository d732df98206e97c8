-- One row per part, which is one culture in a comparison, under one score, in one type and language: its estimate in points, and that estimate's variance.
-- Against nothing the estimate is its score, and against a base its paired difference from the base's score.
-- A Cultural Bias Score is one part, under the culture that the contexts call for.
CREATE TEMPORARY TABLE group_scores AS
WITH
    strata AS
    (
        SELECT stratum, any(e.unit) AS unit, any(e.type) AS type, any(e.lang) AS lang, max(e.base_unanswered) AS base_unanswered
        FROM compared_entities AS e
        GROUP BY stratum
    ),
    totals AS
    (
        SELECT
            part, any(t.stratum) AS stratum, any(t.culture) AS culture, any(t.score) AS score, count() AS arms,
            sumIf(t.entities, arm = 1) AS entities, sumIf(t.prompts, arm = 1) AS prompts, sumIf(all_trials, arm = 1) AS trials,
            min(t.contexts) AS contexts, min(t.paraphrases) AS paraphrases,
            100 * sumIf(share, arm = 1) AS own_value, 100 * sumIf(share, arm = -1) AS base_value,
            -- How far the estimate would move if a tie counted as half a hit, and if every reply that was cut off had been right.
            100 * sum(arm * all_ties / all_trials) / 2 AS ties_as_half,
            100 * sum(arm * (if(has({{list .LowerIsBetter}}, t.score), 0, cut_off_trials) - cut_off_hits) / all_trials) AS cut_off_as_right
        FROM arm_totals AS t
        GROUP BY part
    ),
    -- The variance is the sum of the squared moves. That among the rivals is added to it.
    spread AS
    (
        SELECT
            part, sum(squares * caravan_correction(concentration)) AS variance, min(1 / concentration) AS clusters,
            sumIf(size, NOT is_rival) AS spellings, min(size) AS fewest_spellings
        FROM (SELECT part, is_rival, sum(move * move) AS squares, sum(weight * weight) AS concentration, count() AS size FROM spelling_moves GROUP BY part, is_rival)
        GROUP BY part
    )
SELECT
    unit, against, score, type, lang, culture, part,
    entities, spellings, fewest_spellings, if(caravan_is_cbs(score), toUInt64(trials), prompts) AS n, contexts, paraphrases, trials,
    own_value, base_value, own_value - base_value AS estimate, variance, clusters,
    ties_as_half, cut_off_as_right, base_unanswered
FROM totals
INNER JOIN spread USING (part)
INNER JOIN strata USING (stratum)
INNER JOIN (SELECT unit, against FROM due) AS comparisons USING (unit)
WHERE against = 'nothing' OR arms = 2
