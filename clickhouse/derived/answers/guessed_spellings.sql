-- One row per run, score, way to guess, type, culture and spelling: the model's hits and trials, and those of the guess on the same prompts.
-- 'commonest' always gives the type's commonest right answer, and 'chance' gives each of the choices equally often.
{{if .CanBeGuessed -}}
-- Its columns are listed, since ClickHouse would otherwise work through the task's scores one more time, only to learn their types.
CREATE TEMPORARY TABLE guessed_spellings
(
    model String, prompt_set String, score String, guess String, type String, lang String, culture String, text String,
    hits Float64, trials Float64, guess_hits Float64, guess_trials Float64
) AS
WITH
    prompts AS
    (
        SELECT model, prompt_set, score, guess, type, lang, culture, text, 1 AS is_model, value, weight
        FROM prompt_scores
        ARRAY JOIN scores AS score, values AS value, weights AS weight
        ARRAY JOIN ['commonest', 'chance'] AS guess
        UNION ALL
        SELECT model, prompt_set, score, guess, type, lang, culture, text, 0, judgment.value, judgment.weight * guess_share
        FROM ({{template "judged_answers" .Guessed}})
        ARRAY JOIN {{list .ScoreNames}} AS score, judgments AS judgment
    )
SELECT
    model, prompt_set, score, guess, type, lang, culture, text,
    sumIf(assumeNotNull(value) * weight, is_model) AS hits, sumIf(weight, is_model) AS trials,
    sumIf(assumeNotNull(value) * weight, NOT is_model) AS guess_hits, sumIf(weight, NOT is_model) AS guess_trials
FROM prompts
WHERE value IS NOT NULL
GROUP BY model, prompt_set, score, guess, type, lang, culture, text
{{end}}
