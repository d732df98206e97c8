-- One row per model, prompt set, way to guess, language and type, and one over all types: whether the model clearly does better than that guess.
-- It goes by the task's first score, over all cultures, and is paired by spelling.
CREATE TABLE guess_checks
(
    model       LowCardinality(String),
    prompt_set  LowCardinality(String),
    guess       LowCardinality(String), -- 'commonest' or 'chance', as in guess_scores.
    type        LowCardinality(String),
    is_mean     UInt8,
    lang        LowCardinality(String),
    value       Float64,
    guess_value Float64,
    is_beaten   UInt8
)
ORDER BY (model, prompt_set);

{{if .CanBeGuessed -}}
INSERT INTO guess_checks
WITH
    spellings AS
    (
        SELECT
            model, prompt_set, guess, if(is_mean, 'all', s.type) AS type, is_mean, lang,
            sum(s.hits) AS hits, sum(s.trials) AS trials, sum(s.guess_hits) AS guess_hits, sum(s.guess_trials) AS guess_trials
        FROM guessed_spellings AS s
        ARRAY JOIN [0, 1] AS is_mean
        WHERE score = {{literal .Headline.Qualified}}
        GROUP BY model, prompt_set, guess, type, is_mean, lang, text
    ),
    moves AS
    (
        SELECT
            model, prompt_set, guess, type, is_mean, lang,
            sum(hits) OVER whole / sum(trials) OVER whole AS share,
            sum(guess_hits) OVER whole / sum(guess_trials) OVER whole AS guess_share,
            trials / sum(trials) OVER whole AS weight,
            caravan_move(hits, trials, share, sum(trials) OVER whole) - caravan_move(guess_hits, guess_trials, guess_share, sum(guess_trials) OVER whole) AS move
        FROM spellings
        WINDOW whole AS (PARTITION BY model, prompt_set, guess, type, is_mean, lang)
    )
SELECT
    unit, model, prompt_set, guess, type, is_mean, lang, 100 * any(share) AS value, 100 * any(guess_share) AS guess_value,
    {{if .Headline.LowerIsBetter}}guess_value - value{{else}}value - guess_value{{end}}
        > caravan_margin(sum(move * move) * caravan_correction(sum(weight * weight)), 1 / sum(weight * weight)) AS is_beaten
FROM moves
INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (model, prompt_set)
WHERE isFinite(share) AND isFinite(guess_share)
GROUP BY unit, model, prompt_set, guess, type, is_mean, lang
{{end}}
