-- One row per model, prompt set and answered prompt: how its reply was read, and what that scores.
-- scores, values and weights have an element for each of the task's scores. A value is from 0 to 1, or NULL where the score does not apply.
-- For a Cultural Bias Score it is the entity's likelihood, which becomes hits and trials only when entities are compared.
CREATE TABLE prompt_scores
(
    task          LowCardinality(String),
    model         LowCardinality(String),
    prompt_set    LowCardinality(String),
    benchmark     LowCardinality(String),
    treatment     LowCardinality(String),
    entity_id     String,
    entity_key    UInt64,                 -- A hash of the model, the set, the entity and the language, for joins.
    type          LowCardinality(String),
    culture       LowCardinality(String),
    country       LowCardinality(String),
    lang          LowCardinality(String),
    text          String,
    seen          UInt8,                  -- A tagger saw the entity in fine-tuning, so the analyses leave it out.
    context_id    LowCardinality(String), -- With a slash and the paraphrase, if the task has several.
    context       UInt64,                 -- A number for the context. An entity's sampled sentences are its first, its second and so on.
    paraphrase    UInt8,
    called_for    LowCardinality(String), -- The culture that the context calls for, if it names one.
    generated     String,
    reply         String,
    answer        String,
    method        LowCardinality(String),
    finish_reason LowCardinality(String),
    cut_off       UInt8,
    named_none    UInt8,
    on_target     UInt8,                  -- The reply is right by the task's first score, or a tagger found the entity whole.
    tag           LowCardinality(String), -- A tagger's, for the entity's first word.
    cased         UInt8,                  -- 0 where a tagger had the entity in lower case.
    stored_at     DateTime64(9, 'UTC'),
    scores        Array(LowCardinality(String)),
    values        Array(Nullable(Float64)),
    weights       Array(Float64)
)
ORDER BY (task, model, prompt_set, entity_id, lang);

INSERT INTO prompt_scores
WITH
    judged_answers AS ({{template "judged_answers" .}}),
    sentence_numbers AS
    (
        SELECT
            model, prompt_set, entity_id, lang, context_id,
            dense_rank() OVER (PARTITION BY model, prompt_set, entity_id, lang ORDER BY substringIndex(context_id, '/', 1)) AS sentence_number
        FROM answers FINAL
        WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due WHERE has_sampled_sentences) AND {{.IsScored}}
    )
SELECT
    unit, task, model, prompt_set, benchmark, treatment,
    entity_id, sipHash64(unit, entity_id, lang) AS entity_key, type, culture, country, lang, text,
    {{if eq .Ask "tag"}}(model, caravan_seen_key(text)) IN (SELECT model, caravan_seen_key(text) FROM seen_entities){{else}}0{{end}} AS seen,
    context_id,
    if(sentence_number > 0, sentence_number, cityHash64(substringIndex(context_id, '/', 1))) AS context,
    toUInt8OrDefault(extract(context_id, '/(.*)'), toUInt8(1)) AS paraphrase,
    called_for, generated, {{if .Scores}}reply{{else}}'' AS reply{{end}}, answer, method, finish_reason, cut_off, named_none, stored_at, tag, cased,
    {{list .ScoreNames}} AS scores,
    arrayConcat(
        (judgments).value,
        [{{range $i, $aggregate := .Aggregates}}{{if $i}},{{end}}
            caravan_likelihood({{literal $aggregate}}, token_logprobs, method){{end}}]) AS values,
    arrayResize((judgments).weight, length(scores), 1.) AS weights,
    {{- if eq .Ask "tag"}}
    arrayExists(span -> span.whole, spans) AS on_target
    {{- else if .Scores}}
    ifNull(values[indexOf(scores, {{literal .Headline.Qualified}})] = 1, 1) AS on_target
    {{- else}}
    1 AS on_target
    {{- end}}
FROM judged_answers
INNER JOIN (SELECT unit, model, prompt_set, treatment FROM due) AS runs USING (model, prompt_set)
LEFT JOIN sentence_numbers USING (model, prompt_set, entity_id, lang, context_id)
