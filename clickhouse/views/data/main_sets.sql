-- One row per model, benchmark, task, type, language and purpose: the prompt set that the report shows. shown_sets says how it is chosen.
SELECT model, benchmark, task, type, lang, purpose, prompt_set
FROM shown_sets
WHERE treatment = '' AND NOT is_mean
