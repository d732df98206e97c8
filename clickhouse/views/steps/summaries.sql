-- What do each model's answers hold, for each prompt set, entity and language? The columns are those of open_summaries.
SELECT * FROM merge(currentDatabase(), '^open_summaries$') WHERE _table = (SELECT if(has_sets, 'open_summaries', '') FROM open_work) AND prompt_set NOT IN set_aside
UNION ALL
SELECT * FROM summary_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed) AND prompt_set NOT IN set_aside
