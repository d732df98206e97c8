-- What do each model's answers add up to, for each prompt set, entity and language? The columns are those of live_summaries.
SELECT * FROM sealed_summaries FINAL WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM sealed_sets)
UNION ALL
SELECT * FROM live_summaries
