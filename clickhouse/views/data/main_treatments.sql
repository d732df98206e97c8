-- One row per model, benchmark, task, treatment, type and language: the treated set that the report shows. shown_sets says how it is chosen.
SELECT model, benchmark, task, treatment, type, lang, prompt_set
FROM shown_sets
WHERE treatment != '' AND NOT is_mean
