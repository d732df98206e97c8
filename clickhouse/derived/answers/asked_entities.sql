-- One row per model, prompt set, entity and language that has an answer: how many it has, and some of its replies.
CREATE TABLE asked_entities
(
    task        LowCardinality(String),
    model       LowCardinality(String),
    prompt_set  LowCardinality(String),
    benchmark   LowCardinality(String),
    treatment   LowCardinality(String),
    entity_id   String,
    entity_key  UInt64,
    type        LowCardinality(String),
    culture     LowCardinality(String),
    country     LowCardinality(String),
    lang        LowCardinality(String),
    text        String,
    spelling_id UInt64,
    seen        UInt8,
    method      LowCardinality(String),
    answers     UInt64,
    cut_off     UInt64,
    named_none  UInt64,
    replies     Array(String) -- Up to five distinct ones, the wrong ones first.
)
ORDER BY (task, model, prompt_set, entity_id, lang);

INSERT INTO asked_entities
SELECT
    any(p.unit) AS unit, any(p.task) AS task, any(p.model) AS model, any(p.prompt_set) AS prompt_set, any(p.benchmark) AS benchmark, any(p.treatment) AS treatment,
    any(p.entity_id) AS entity_id, entity_key, any(p.type) AS type, any(p.culture) AS culture, any(p.country) AS country, any(p.lang) AS lang, any(p.text) AS text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id, max(p.seen) AS seen, any(p.method) AS method,
    count() AS answers, sum(p.cut_off) AS cut_off, sum(p.named_none) AS named_none,
    {{- if .Scores}}
    arraySlice(arrayConcat(arraySort(groupUniqArrayIf(reply, NOT on_target)), arraySort(groupUniqArrayIf(reply, on_target))), 1, 5) AS replies
    {{- else}}
    [] AS replies
    {{- end}}
FROM prompt_scores AS p
GROUP BY entity_key
