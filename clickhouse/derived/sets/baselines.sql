-- One row per benchmark, task and model that has untreated answers: its place as a baseline, if none is named.
-- The first is the first by name, of the models that share a set with another if any do.
CREATE TABLE baselines
(
    benchmark LowCardinality(String),
    task      LowCardinality(String),
    model     LowCardinality(String),
    place     UInt64
)
ORDER BY (benchmark, task);

INSERT INTO baselines
SELECT unit, benchmark, task, model, row_number() OVER (PARTITION BY benchmark, task ORDER BY max(models > 1) DESC, model) AS place
FROM (SELECT benchmark, task, model, count() OVER (PARTITION BY prompt_set) AS models FROM runs WHERE treatment = '') AS asked
INNER JOIN (SELECT unit, benchmark FROM due) AS loaded USING (benchmark)
GROUP BY unit, benchmark, task, model
