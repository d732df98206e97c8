-- One row per model, prompt set, score, type, language and culture: what guessing would score on its prompts, and on its reference's, in percent.
-- chance picks a choice at random, and is NULL with no choices. commonest always gives the type's commonest right answer, and is NULL where the answer is the entity.
-- The culture '' is all the cultures together, under the task's first score. Those rows say whether the model clearly does better than each guess.
CREATE TABLE guess_scores
(
    score               LowCardinality(String),
    model               LowCardinality(String),
    prompt_set          LowCardinality(String),
    type                LowCardinality(String),
    is_mean             UInt8,                  -- All the types together, for the culture ''.
    lang                LowCardinality(String),
    culture             LowCardinality(String),
    chance              Nullable(Float64),
    commonest           Nullable(Float64),
    reference_chance    Nullable(Float64),
    reference_commonest Nullable(Float64),
    beats_chance        Nullable(UInt8),
    beats_one_answer    Nullable(UInt8)
)
ORDER BY (score, model, prompt_set);

{{if .CanBeGuessed -}}
INSERT INTO guess_scores
WITH
    by_culture AS (SELECT model, prompt_set, score, guess, type, lang, culture, sum(guess_hits) AS hits, sum(guess_trials) AS trials FROM guessed_spellings GROUP BY ALL),
    by_side AS
    (
        SELECT unit, model, prompt_set, score, guess, type, lang, group, caravan_side(culture, group, reference_culture) AS side, 100 * sum(hits) / nullIf(sum(trials), 0) AS value
        FROM by_culture
        INNER JOIN (SELECT unit, model, prompt_set, arrayJoin(groups) AS group, reference_culture FROM due) AS runs USING (model, prompt_set)
        WHERE side != ''
        GROUP BY unit, model, prompt_set, score, guess, type, lang, group, side
    )
SELECT
    unit, score, model, prompt_set, type, 0 AS is_mean, lang, group AS culture,
    anyIf(value, guess = 'chance' AND side = 'group') AS chance, anyIf(value, guess = 'commonest' AND side = 'group') AS commonest,
    anyIf(value, guess = 'chance' AND side = 'reference') AS reference_chance, anyIf(value, guess = 'commonest' AND side = 'reference') AS reference_commonest,
    NULL AS beats_chance, NULL AS beats_one_answer
FROM by_side
GROUP BY unit, score, model, prompt_set, type, lang, group
UNION ALL
SELECT unit, {{literal .Headline.Qualified}}, model, prompt_set, type, is_mean, lang, '', chance, commonest, NULL, NULL, beats_chance, beats_one_answer
FROM guess_checks
INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (model, prompt_set)
{{end}}
