-- One row per model, prompt set, Cultural Bias Score, type, culture and spelling, the rivals included: how its likelihood ranks.
-- A standing is an entity's rank in a context, as a share of all that are there. The gap between the two sides' mean standings is the CBS less 50.
CREATE TABLE spelling_standings
(
    score       LowCardinality(String),
    model       LowCardinality(String),
    prompt_set  LowCardinality(String),
    called_for  LowCardinality(String),
    type        LowCardinality(String),
    culture     LowCardinality(String),
    lang        LowCardinality(String),
    text        String,
    spelling_id UInt64,
    standings   Float64, -- Their sum.
    prompts     UInt64
)
ORDER BY (model, prompt_set);

{{if .Aggregates -}}
INSERT INTO spelling_standings
SELECT
    unit, score, model, prompt_set, part_culture AS called_for, type, culture, lang, any(e.text) AS text, spelling_id,
    sum(standing) AS standings, count() AS prompts
FROM outcomes
INNER JOIN (SELECT * FROM compared_entities WHERE against = 'nothing') AS e USING (compared_entity)
INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (unit)
WHERE caravan_is_cbs(score)
GROUP BY unit, score, model, prompt_set, called_for, type, culture, lang, spelling_id
{{end}}
