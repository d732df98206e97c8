-- What do each model's answers hold, for each prompt set, entity and language? The columns are those of open_summaries.
SELECT * FROM summary_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
UNION ALL
SELECT * FROM open_summaries
