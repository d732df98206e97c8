-- One row per run that has an answer. A run is a model's answers to one prompt set.
CREATE TABLE runs
(
    run               UInt64,        -- A hash of the next two.
    model             LowCardinality(String),
    prompt_set        LowCardinality(String),
    benchmark         LowCardinality(String),
    task              LowCardinality(String),
    wording           String,        -- Sets of one task can be paired only if they are worded alike.
    treatment         LowCardinality(String),
    untreated_set     String,
    groups            Array(String), -- The cultures that are set against the reference.
    reference_culture String,        -- Or '', if each is set against all the others.
    languages         Array(String), -- Those that it has answers in.
    is_scored         UInt8,
    method            LowCardinality(String),
    cut_off           UInt64,        -- Replies that ended for lack of room.
    named_none        UInt64,        -- Replies that made none of the task's choices.
    answered          UInt64,
    unanswered        UInt64,        -- Prompts that are pending or have failed, and thinking that never ended.
    run_build         UInt64         -- The build that scored it. What is built from a run goes by this, and so is built again whenever the run is.
)
ORDER BY (model, prompt_set);

INSERT INTO runs
SELECT
    unit, unit AS run, model, prompt_set, benchmark, task, wording, treatment, untreated_set, groups, reference_culture, languages,
    {{.IsScored}} AS is_scored, method, cut_off, named_none,
    replies + not_treated AS answered, toUInt64(prompts - replies - not_treated) AS unanswered, this_build AS run_build
FROM due
INNER JOIN
(
    SELECT
        unit, arraySort(groupUniqArray(lang)) AS languages, min(e.method) AS method,
        sum(answers) AS replies, sum(e.cut_off) AS cut_off, sum(e.named_none) AS named_none
    FROM asked_entities AS e
    GROUP BY unit
) AS asked USING (unit)
