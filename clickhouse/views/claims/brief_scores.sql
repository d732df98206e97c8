-- Of which scores do the claims need only each entity's total? They are the variants of a headline, in the tasks whose sets
-- are all complete and in the same contexts, so that pairing leaves no prompt out. Parameter: score, as score_variants takes it.
SELECT score
FROM score_variants(score = {score:String}, aggregate = '')
WHERE startsWith(variant, 'score = ') AND task NOT IN
(
    SELECT task FROM prompt_set_rows
    WHERE treatment = '' AND prompt_set IN (SELECT prompt_set FROM subscriptions)
    GROUP BY task, benchmark
    HAVING max(prompt_set IN (SELECT prompt_set FROM open_sets))
        OR uniqExact(version, JSONHas(selection, 'causal'), JSONExtractUInt(selection, 'contexts') AS drawn, seed * (drawn > 0)) > 1
)
