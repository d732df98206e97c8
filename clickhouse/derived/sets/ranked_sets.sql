-- One row per model, prompt set, purpose, language and type that has answers: how the set ranks there, and whether it is the first. shown_sets.sql lists the purposes.
CREATE TEMPORARY TABLE ranked_sets AS
WITH
    sets AS
    (
        SELECT
            prompt_set, benchmark, task, treatment, prompts, created_at, caravan_is_reworded(task, benchmark, wording) AS is_reworded,
            (benchmark, version) IN (SELECT benchmark, version FROM benchmarks) AS is_loaded,
            JSONHas(selection, 'top') AS is_top, JSONHas(selection, 'reference_sample') AS is_uneven
        FROM prompt_set_rows FINAL
        QUALIFY treatment = '' OR created_at = max(created_at) OVER (PARTITION BY untreated_set, treatment)
    ),
    -- Sets are ranked first by their standing, and then by their size in a type.
    -- Among equals the wider and earlier set stays, so that asking some of its prompts again changes nothing.
    candidates AS
    (
        SELECT
            unit, model, benchmark, task, treatment, purpose, lang, type, prompt_set, entities, answers,
            (NOT is_loaded, is_reworded, multiIf(purpose = 'sample', is_uneven, purpose = 'top', NOT is_top, is_top)) AS standing,
            (-prompts, created_at, prompt_set) AS seniority
        FROM
        (
            SELECT model, prompt_set, type, lang, count() AS entities, sum(e.answers) AS answers
            FROM asked_entities AS e
            WHERE task IN (SELECT task FROM tasks WHERE ask != 'tokenize' OR notEmpty(scores)) AND benchmark IN (SELECT benchmark FROM due)
            GROUP BY model, prompt_set, type, lang
        ) AS sizes
        INNER JOIN sets USING (prompt_set)
        INNER JOIN (SELECT unit, benchmark FROM due) AS loaded USING (benchmark)
        ARRAY JOIN if(treatment = '', ['sample', 'wide', 'top'], ['treated']) AS purpose
        WHERE purpose IN ('top', 'treated') OR NOT is_top
    )
SELECT
    *,
    row_number() OVER (
        PARTITION BY model, benchmark, task, treatment, purpose, lang, type
        ORDER BY standing, if(purpose IN ('wide', 'top'), entities, 0) DESC, answers DESC, seniority) = 1 AS is_chosen
FROM candidates
