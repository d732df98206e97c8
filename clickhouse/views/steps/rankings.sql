-- In how many comparisons does a reference entity beat each entity? The columns are those of open_rankings.
SELECT * FROM ranking_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
UNION ALL
SELECT * FROM open_rankings
