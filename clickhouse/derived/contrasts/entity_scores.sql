-- One row per model, prompt set, score, entity and language: its hits and trials. Treated sets, and entities that a tagger saw in fine-tuning, are left out.
-- A Cultural Bias Score has only the entities of the culture that the contexts call for.
CREATE TABLE entity_scores
(
    score        LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    unanswered   UInt64,
    entity_id    String,
    entity_key   UInt64,
    type         LowCardinality(String),
    culture      LowCardinality(String),
    country      LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    prompts      UInt64,
    n            UInt64,         -- Prompts; or for a Cultural Bias Score, comparisons.
    hits         Float64,
    trials       Float64,
    rival_hits   Array(Float64), -- The same comparisons, by the rivals' spellings. Beyond 50, those are put into 50 clusters.
    rival_trials Array(Float64)
)
ORDER BY (score, model, prompt_set, entity_id, lang);

INSERT INTO entity_scores
WITH
    entities AS (SELECT * FROM compared_entities WHERE against = 'nothing'),
    prompts AS
    (
        {{- if .Aggregates}}
        SELECT
            *,
            countResample(0, 50, 1)(rival_cluster) OVER (in_context ORDER BY standing DESC) AS rivals_ahead,
            countResample(0, 50, 1)(rival_cluster) OVER in_context AS all_rivals
        FROM
        (
            SELECT part, score, compared_entity, is_rival, context, paraphrase, hits, trials, standing, toUInt8(if(is_rival, place % 50, 50)) AS rival_cluster
            FROM outcomes
            INNER JOIN
            (
                SELECT compared_entity, dense_rank() OVER (PARTITION BY stratum, is_reference ORDER BY sipHash64(text)) - 1 AS place FROM entities
            ) AS places USING (compared_entity)
        )
        WINDOW in_context AS (PARTITION BY part, context, paraphrase)
        {{- else}}
        SELECT *, emptyArrayUInt64() AS rivals_ahead, emptyArrayUInt64() AS all_rivals FROM outcomes WHERE stratum IN (SELECT stratum FROM entities)
        {{- end}}
    ),
    totals AS
    (
        SELECT
            compared_entity, score, count() AS prompts, sum(p.hits) AS hits, sum(p.trials) AS trials,
            arrayLastIndex(rivals -> rivals > 0, sumForEach(all_rivals)) AS clusters,
            arrayResize(sumForEach(rivals_ahead), clusters) AS rival_hits, arrayResize(sumForEach(all_rivals), clusters) AS rival_trials
        FROM prompts AS p
        WHERE NOT is_rival
        GROUP BY compared_entity, score
    )
SELECT
    unit, score, model, prompt_set, benchmark, unanswered, entity_id, entity_key, type, culture, country, lang, text, spelling_id,
    prompts, if(caravan_is_cbs(score), toUInt64(trials), prompts) AS n, hits, trials, rival_hits, rival_trials
FROM totals
INNER JOIN entities USING (compared_entity)
INNER JOIN (SELECT unit, model, prompt_set, benchmark, unanswered FROM due) AS runs USING (unit)
