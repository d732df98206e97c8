-- A unit is one comparison: a run, and what it is set against. It is built from the runs on both sides.
--   nothing    The run by itself, which gives its scores, its gaps and its Cultural Bias Scores.
--   language   The same model's answers in English, or else in the benchmark's last language.
--   model      Another model's answers. There is a unit for every other model, so that any can be the baseline.
--   untreated  For a treated run, the same model's untreated answers.
--   neutral    The same model's answers to the task's control, which has other contexts.
-- The base's answers may be in any of its sets that are worded alike. If it has answered the very same prompts in full, no other set is needed.
{{if exists "runs" -}}
WITH
    scored AS (SELECT * FROM runs WHERE is_scored),
    base_languages AS (SELECT benchmark, if(has(languages, 'en'), 'en', arrayLast(lang -> true, languages)) AS base_language FROM benchmarks),
    candidates AS
    (
        SELECT
            own.run AS run, other.model AS base_model, other.prompt_set AS base_set, other.run_build AS base_build, other.answered AS base_size,
            multiIf(own.treatment != '', 'untreated', other.model = own.model, 'language', 'model') AS against,
            if(against = 'language', base_language, other.model) AS base,
            other.prompt_set = if(own.treatment != '', own.untreated_set, own.prompt_set) AND other.unanswered = 0
                AND (against != 'language' OR has(other.languages, base_language)) AS suffices
        FROM scored AS own
        INNER JOIN scored AS other ON other.benchmark = own.benchmark AND other.task = own.task AND other.wording = own.wording
        LEFT JOIN base_languages ON base_languages.benchmark = own.benchmark
        WHERE other.treatment = '' AND multiIf(
            against = 'untreated', other.model = own.model,
            against = 'language', has(other.languages, base_language) AND own.languages != [base_language],
            true)
        QUALIFY suffices OR NOT max(suffices) OVER (PARTITION BY run, against, base)
    ),
    controls AS
    (
        SELECT main.prompt_set AS prompt_set, control.prompt_set AS base_set
        FROM (SELECT prompt_set, CAST(task AS String) AS control_of, benchmark, version, selection, seed FROM prompt_set_rows FINAL WHERE treatment = '') AS main
        INNER JOIN
        (
            SELECT prompt_set, control_of, benchmark, version, selection, seed
            FROM (SELECT * FROM prompt_set_rows FINAL WHERE treatment = '' AND NOT caravan_is_reworded(task, benchmark, wording)) AS sets
            INNER JOIN (SELECT task, control_of FROM tasks WHERE control_of != '') AS control_tasks USING (task)
        ) AS control USING (control_of, benchmark, version, selection, seed)
    ),
    comparisons AS
    (
        SELECT run, 'nothing' AS against, '' AS base, '' AS base_model, CAST([] AS Array(String)) AS base_sets, toUInt64(0) AS base_builds, answered AS base_answers
        FROM scored
        WHERE treatment = ''
        UNION ALL
        SELECT run, against, base, any(base_model), groupArray(base_set), sum(sipHash64(base_set, base_build)), sum(base_size)
        FROM candidates
        GROUP BY run, against, base
        UNION ALL
        SELECT own.run, 'neutral', base_set, own.model, [base_set], other.run_build, other.answered
        FROM scored AS own
        INNER JOIN controls ON controls.prompt_set = own.prompt_set
        INNER JOIN scored AS other ON other.model = own.model AND other.prompt_set = controls.base_set
    )
SELECT
    sipHash64(own.run, against, base) AS unit, benchmark, task AS name, sipHash64(own.run_build, base_builds) AS inputs,
    -- Where each culture is set against all the others, terms.sql has rows for every two of them.
    least(answered, base_answers) + if(reference_culture = '', 10 * length(groups) * length(groups), 0) AS size,
    model, prompt_set, task, treatment, untreated_set, groups, reference_culture, unanswered, against, base, base_model, base_sets
FROM comparisons
INNER JOIN scored AS own ON own.run = comparisons.run
{{end}}
