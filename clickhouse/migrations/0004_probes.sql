-- What each model name is bound to. The URL is only where it was last reached.
CREATE TABLE IF NOT EXISTS model_bindings
(
    model     String,
    served_as String,
    root      String,
    revision  String,
    kind      String,
    decoding  String,
    url       String,
    bound_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(bound_at)
ORDER BY model
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Written after the set's prompts, so a set that is here is whole.
CREATE TABLE IF NOT EXISTS prompt_set_rows
(
    prompt_set String,
    benchmark  String,
    version    String,
    task       LowCardinality(String),
    selection  String,
    seed       Int64,
    prompts    UInt64,
    created_at DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY prompt_set
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS prompt_rows
(
    prompt_set LowCardinality(String),
    entity_id  String,
    lang       LowCardinality(String),
    context_id LowCardinality(String)
)
ENGINE = ReplacingMergeTree
ORDER BY (prompt_set, entity_id, lang, context_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The sets that each model has been asked.
CREATE TABLE IF NOT EXISTS subscriptions
(
    model      String,
    prompt_set String
)
ENGINE = ReplacingMergeTree
ORDER BY (model, prompt_set)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A model's raw reply to a request, by the request's digest, so that nothing is asked twice.
-- If two workers race to one request, the earlier reply stands.
CREATE TABLE IF NOT EXISTS replies
(
    model         LowCardinality(String),
    request       String,
    reply         String,
    finish_reason LowCardinality(String),
    precedence    Int64 DEFAULT -toUnixTimestamp64Nano(now64(9))
)
ENGINE = ReplacingMergeTree(precedence)
ORDER BY (model, request)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 256;

-- A row per model and prompt: its reply, scored as it arrives, or why there is none. The first
-- reply stands; until there is one, the latest failure does. A row repeats its entity
-- as the set had it, so aggregates need no join and outlive changes to the benchmark.
CREATE TABLE IF NOT EXISTS answers
(
    model         LowCardinality(String),
    prompt_set    LowCardinality(String),
    entity_id     String,
    lang          LowCardinality(String),
    context_id    LowCardinality(String),
    task          LowCardinality(String),
    benchmark     LowCardinality(String),
    type          LowCardinality(String),
    culture       LowCardinality(String),
    country       LowCardinality(String),
    type_word     LowCardinality(String),
    text          String,
    request       String,
    reply         String,
    finish_reason LowCardinality(String),
    error         String,
    stored_at     DateTime64(9, 'UTC') DEFAULT now64(9),
    precedence    Int64 MATERIALIZED if(error = '', 9223372036854775807 - toUnixTimestamp64Nano(stored_at), toUnixTimestamp64Nano(stored_at)),
    exact         UInt8 MATERIALIZED caravan_exact(if(task = 'qa', reply, ''), text),
    lenient       UInt8 MATERIALIZED caravan_lenient(if(task = 'qa', reply, ''), text, CAST(type_word AS String)),
    contains      UInt8 MATERIALIZED caravan_contains(if(task = 'qa', reply, ''), text)
)
ENGINE = ReplacingMergeTree(precedence)
ORDER BY (model, prompt_set, entity_id, lang, context_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
