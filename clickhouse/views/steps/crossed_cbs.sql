-- What is the interval of each CBS, with the contexts as a sample too? The columns are those of open_crossed_cbs.
SELECT * FROM merge(currentDatabase(), '^open_crossed_cbs$') WHERE _table = (SELECT if(has_sets, 'open_crossed_cbs', '') FROM open_work)
UNION ALL
SELECT * FROM crossed_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
