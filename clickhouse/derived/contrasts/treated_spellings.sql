-- One row per model, treated set, score, type, culture and spelling as it was before the treatment: its hits and trials with the treatment and without.
CREATE TABLE treated_spellings
(
    score            LowCardinality(String),
    model            LowCardinality(String),
    prompt_set       LowCardinality(String),
    type             LowCardinality(String),
    culture          LowCardinality(String),
    lang             LowCardinality(String),
    spelling_id      UInt64,
    entities         UInt64,
    n                UInt64,
    hits             Float64,
    trials           Float64,
    untreated_hits   Float64,
    untreated_trials Float64
)
ORDER BY (score, model, prompt_set);

{{if exists "due WHERE against = 'untreated'" -}}
INSERT INTO treated_spellings
SELECT
    unit, score, model, prompt_set, type, culture, lang, base_spelling_id AS spelling_id,
    uniqExact(compared_entity) AS entities, if(caravan_is_cbs(score), toUInt64(trials), countIf(arm = 1)) AS n,
    sumIf(o.hits, arm = 1) AS hits, sumIf(o.trials, arm = 1) AS trials, sumIf(o.hits, arm = -1) AS untreated_hits, sumIf(o.trials, arm = -1) AS untreated_trials
FROM outcomes AS o
INNER JOIN (SELECT * FROM compared_entities WHERE against = 'untreated') AS e USING (compared_entity)
INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (unit)
WHERE NOT is_rival
GROUP BY unit, score, model, prompt_set, type, culture, lang, spelling_id
{{end}}
