-- One row per model, prompt set, score, type, culture and spelling: the sums over its entities. These rows are the clusters of every interval.
CREATE TABLE spelling_scores
(
    score        LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    unanswered   UInt64,
    type         LowCardinality(String),
    culture      LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    entities     UInt64,
    n            UInt64,
    hits         Float64,
    trials       Float64,
    rival_hits   Array(Float64),
    rival_trials Array(Float64)
)
ORDER BY (score, model, prompt_set, type, lang, culture);

INSERT INTO spelling_scores
SELECT
    unit, score, model, prompt_set, benchmark, unanswered, type, culture, lang, any(e.text) AS text, spelling_id,
    count() AS entities, sum(e.n) AS n, sum(e.hits) AS hits, sum(e.trials) AS trials,
    sumForEach(e.rival_hits) AS rival_hits, sumForEach(e.rival_trials) AS rival_trials
FROM entity_scores AS e
GROUP BY unit, score, model, prompt_set, benchmark, unanswered, type, culture, lang, spelling_id
