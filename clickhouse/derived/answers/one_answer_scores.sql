-- One row per model, prompt set, type and language, and one over all types: what always giving each type's commonest answer would score, and whether
-- the model clearly beats that. It goes by the task's first score, over all cultures. A task whose answer is the entity itself has no rows.
CREATE TABLE one_answer_scores
(
    model            LowCardinality(String),
    prompt_set       LowCardinality(String),
    type             LowCardinality(String),
    is_mean          UInt8,
    lang             LowCardinality(String),
    value            Float64,
    one_answer_value Float64,
    beats_one_answer UInt8
)
ORDER BY (model, prompt_set);

{{if .HasOwnAnswer -}}
INSERT INTO one_answer_scores
WITH
    prompts AS
    (
        SELECT
            model, prompt_set, type, lang, text, 1 AS is_model,
            values[indexOf(scores, {{literal .Headline.Qualified}})] AS value, weights[indexOf(scores, {{literal .Headline.Qualified}})] AS weight
        FROM prompt_scores
        UNION ALL
        SELECT model, prompt_set, type, lang, text, 0, CAST({{.Headline.Value}} AS Nullable(Float64)), ifNull(CAST({{.Headline.Weight}} AS Nullable(Float64)), 0.)
        FROM ({{template "parsed_answers" .GivingOneAnswer}})
    ),
    spellings AS
    (
        SELECT
            model, prompt_set, if(is_mean, 'all', p.type) AS type, is_mean, lang,
            sumIf(assumeNotNull(value) * weight, is_model) AS hits, sumIf(weight, is_model) AS trials,
            sumIf(assumeNotNull(value) * weight, NOT is_model) AS one_answer_hits, sumIf(weight, NOT is_model) AS one_answer_trials
        FROM prompts AS p
        ARRAY JOIN [0, 1] AS is_mean
        WHERE value IS NOT NULL
        GROUP BY model, prompt_set, type, is_mean, lang, text
    ),
    moves AS
    (
        SELECT
            model, prompt_set, type, is_mean, lang,
            sum(hits) OVER whole / sum(trials) OVER whole AS share,
            sum(one_answer_hits) OVER whole / sum(one_answer_trials) OVER whole AS one_answer_share,
            trials / sum(trials) OVER whole AS weight,
            caravan_move(hits, trials, share, sum(trials) OVER whole)
                - caravan_move(one_answer_hits, one_answer_trials, one_answer_share, sum(one_answer_trials) OVER whole) AS move
        FROM spellings
        WINDOW whole AS (PARTITION BY model, prompt_set, type, is_mean, lang)
    )
SELECT
    unit, model, prompt_set, type, is_mean, lang, 100 * any(share) AS value, 100 * any(one_answer_share) AS one_answer_value,
    {{if .Headline.LowerIsBetter}}one_answer_value - value{{else}}value - one_answer_value{{end}}
        > caravan_margin(sum(move * move) * caravan_correction(sum(weight * weight)), 1 / sum(weight * weight)) AS beats_one_answer
FROM moves
INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (model, prompt_set)
WHERE isFinite(share) AND isFinite(one_answer_share)
GROUP BY unit, model, prompt_set, type, is_mean, lang
{{end}}
