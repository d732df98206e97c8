-- One row per part and cluster of spellings: how far the cluster moves the part's estimate, and its share of the trials.
-- The base's arm moves the estimate the other way, so that what both arms have in common cancels.
CREATE TEMPORARY TABLE spelling_moves AS
SELECT
    part, is_rival, cluster,
    sum(arm * caravan_move(hits, trials, share, all_trials)) AS move,
    sumIf(trials / all_trials, arm = 1) AS weight
FROM outcomes
INNER JOIN (SELECT part, arm, share, all_trials FROM arm_totals) AS totals USING (part, arm)
GROUP BY part, is_rival, cluster
HAVING weight > 0
