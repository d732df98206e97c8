-- entity_summaries, of the open sets.
SELECT * FROM entity_summaries WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
