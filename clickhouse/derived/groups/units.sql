-- A unit is one untreated run that has more than two cultures. It is built from the run's scores.
SELECT run AS unit, benchmark, task AS name, answered AS size, run_build AS inputs, model, prompt_set, unanswered
FROM runs
WHERE length(groups) > 1 AND treatment = '' AND is_scored
