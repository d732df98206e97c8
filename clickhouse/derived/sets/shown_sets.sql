-- One row per model, benchmark, task, treatment, purpose, language and type: which prompt set the report and the findings show.
-- A set has a further row, with is_mean, if its mean over types is shown. It is if the set is shown in all its types, or if no wider
-- set has them all. So a narrower probe removes no finding. The purposes are:
--   sample   A random sample, with all cultures drawn alike if there is such a one.
--   wide     The random sample with the most entities, for the analyses by frequency and the like.
--   top      A --top set if there is one, for the analyses by country. It is no random sample, so it serves no other purpose.
--   treated  A set under the latest file of its treatment. A --top set is taken only if there is no other.
CREATE TABLE shown_sets
(
    model       LowCardinality(String),
    benchmark   LowCardinality(String),
    task        LowCardinality(String),
    treatment   LowCardinality(String),
    purpose     LowCardinality(String),
    lang        LowCardinality(String),
    type        LowCardinality(String),
    is_mean     UInt8,
    prompt_set  LowCardinality(String),
    -- The model is its task's baseline, unless another is named. That is the first by name, of the models that share an untreated set with another if any do.
    is_baseline UInt8
)
ORDER BY (purpose, benchmark, task);

INSERT INTO shown_sets
WITH
    whole_sets AS
    (
        SELECT
            unit, model, benchmark, task, treatment, purpose, lang, prompt_set, standing, seniority,
            groupArray(type) AS types, sum(answers) AS all_answers, min(is_chosen) AS is_chosen_throughout
        FROM ranked_sets
        WHERE purpose IN ('sample', 'treated')
        GROUP BY ALL
    ),
    baselines AS
    (
        SELECT benchmark, task, argMin(model, (models = 1, model))
        FROM (SELECT benchmark, task, model, count() OVER (PARTITION BY prompt_set) AS models FROM runs WHERE treatment = '')
        GROUP BY benchmark, task
    )
SELECT unit, model, benchmark, task, treatment, purpose, lang, type, 0 AS is_mean, prompt_set, (benchmark, task, model) IN baselines AS is_baseline
FROM ranked_sets
WHERE is_chosen
UNION ALL
SELECT unit, model, benchmark, task, treatment, purpose, lang, 'all', 1, prompt_set, (benchmark, task, model) IN baselines
FROM whole_sets
QUALIFY is_chosen_throughout OR NOT arrayExists(
    wider_types -> hasAll(wider_types, types),
    groupArray(types) OVER (
        PARTITION BY model, benchmark, task, treatment, purpose, lang
        ORDER BY standing, length(types) DESC, all_answers DESC, seniority
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING))
