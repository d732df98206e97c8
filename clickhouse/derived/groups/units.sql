-- A unit is one untreated run that has more than two cultures. It is built from the run's scores.
SELECT run AS unit, benchmark, task AS name, answered AS size, build AS inputs, model, prompt_set, unanswered
FROM runs
INNER JOIN (SELECT unit AS run, build FROM builds FINAL WHERE stage = 'answers') AS built USING (run)
WHERE length(groups) > 1 AND treatment = '' AND is_scored
