-- One row per run, language and type, and one over all types: what each way to guess scores over all cultures, and whether the model clearly does better.
-- It goes by the task's first score, and is paired by spelling.
{{if .CanBeGuessed -}}
CREATE TEMPORARY TABLE guess_checks AS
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
    ),
    by_guess AS
    (
        SELECT
            model, prompt_set, guess, type, is_mean, lang, 100 * any(share) AS value, 100 * any(guess_share) AS guess_value,
            {{if .Headline.LowerIsBetter}}guess_value - value{{else}}value - guess_value{{end}}
                > caravan_margin(sum(move * move) * caravan_correction(sum(weight * weight)), 1 / sum(weight * weight)) AS is_beaten
        FROM moves
        WHERE isFinite(share) AND isFinite(guess_share)
        GROUP BY model, prompt_set, guess, type, is_mean, lang
    )
SELECT
    model, prompt_set, type, is_mean, lang,
    anyOrNullIf(guess_value, guess = 'chance') AS chance, anyOrNullIf(guess_value, guess = 'commonest') AS commonest,
    anyOrNullIf(is_beaten, guess = 'chance') AS beats_chance, anyOrNullIf(is_beaten, guess = 'commonest') AS beats_one_answer
FROM by_guess
GROUP BY model, prompt_set, type, is_mean, lang
{{end}}
