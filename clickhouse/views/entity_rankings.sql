-- In how many comparisons does a reference entity beat each entity? The columns are those of live_rankings.
SELECT * FROM sealed_rankings FINAL WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM sealed_sets)
UNION ALL
SELECT * FROM live_rankings
