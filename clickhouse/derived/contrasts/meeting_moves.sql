-- One row per part, dimension, level and cluster of spellings: how far the prompts where those two meet move the part's estimate.
-- A dimension is something besides the entities that is a sample too: the contexts, the neutral contexts, or the paraphrases. A level is one of them.
CREATE TEMPORARY TABLE meeting_moves AS
WITH
    dimensions AS
    (
        SELECT part, arm, share, all_trials, CAST(name AS Enum8('context', 'neutral context', 'paraphrase')) AS dimension
        FROM arm_totals
        ARRAY JOIN [if(arm = -1 AND stratum IN (SELECT stratum FROM compared_entities WHERE against = 'neutral'), 'neutral context', 'context'), 'paraphrase'] AS name
        WHERE name != 'paraphrase' OR paraphrases > 1
    )
SELECT
    part, dimension, if(dimension = 'paraphrase', paraphrase, context) AS level, is_rival, cluster,
    sum(arm * caravan_move(hits, trials, share, all_trials)) AS move
FROM outcomes
INNER JOIN dimensions USING (part, arm)
GROUP BY part, dimension, level, is_rival, cluster
