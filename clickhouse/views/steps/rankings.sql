-- In how many comparisons does a reference entity beat each entity? The columns are those of open_rankings.
SELECT * FROM merge(currentDatabase(), '^open_rankings$') WHERE _table = (SELECT if(has_sets, 'open_rankings', '') FROM open_work)
UNION ALL
SELECT * FROM ranking_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
