-- Each task as it was last probed with. The file is '' for a built-in one, which is in the binary.
CREATE TABLE IF NOT EXISTS task_rows
(
    task     String,
    file     String,
    saved_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(saved_at)
ORDER BY task
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The wording of the set that each task last had on each benchmark.
CREATE TABLE IF NOT EXISTS task_wordings
(
    task      String,
    benchmark String,
    wording   String,
    saved_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(saved_at)
ORDER BY (task, benchmark)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- A set keeps the task's file and the edition of the extra columns that it was drawn with, so later changes do not reach it.
-- wording is a digest of what it takes from them. All three are '' for the paper's tasks.
ALTER TABLE prompt_set_rows
    ADD COLUMN IF NOT EXISTS definition String,
    ADD COLUMN IF NOT EXISTS extras String,
    ADD COLUMN IF NOT EXISTS wording String;

-- An answer is stored as it came, with the answer that its task expects: '' for the entity itself.
-- What is taken out of a reply goes by its content, since any task may ask in any way.
ALTER TABLE answers
    DROP COLUMN IF EXISTS exact, DROP COLUMN IF EXISTS lenient, DROP COLUMN IF EXISTS contains,
    ADD COLUMN IF NOT EXISTS answer String,
    MODIFY COLUMN method LowCardinality(String) MATERIALIZED JSONExtractString(reply, 'method'),
    MODIFY COLUMN token_logprobs Array(Float64) MATERIALIZED JSONExtract(reply, 'token_logprobs', 'Array(Float64)'),
    MODIFY COLUMN spans Array(Tuple(label String, start UInt32, end UInt32))
        MATERIALIZED JSONExtract(reply, 'spans', 'Array(Tuple(label String, start UInt32, end UInt32))');

-- Servers write -9999 for NaN and minus infinity, so an answer that holds it is a failure, and its reply is not to be reused.
INSERT INTO answers (model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, request, error)
SELECT model, prompt_set, entity_id, lang, context_id, task, benchmark, type, culture, country, type_word, text, request,
    'the server gave -9999, which is no log-probability'
FROM answers WHERE task = 'infill' AND arrayExists(x -> x <= -9999, token_logprobs);

ALTER TABLE replies DELETE WHERE startsWith(reply, '{"method":') AND arrayExists(x -> x <= -9999, JSONExtract(reply, 'token_logprobs', 'Array(Float64)'))
SETTINGS mutations_sync = 1;

ALTER TABLE answers DELETE WHERE task = 'infill' AND arrayExists(x -> x <= -9999, token_logprobs) SETTINGS mutations_sync = 1;

-- The rest is worked out from the answers, and spares the views that work. Each row has the basis that it was made on: a hash of
-- the task's scores, the SQL, and a tagger's labels. The views pass over a row on any other basis, and work it out afresh.
DROP TABLE IF EXISTS sealed_sets;

DROP TABLE IF EXISTS sealed_summaries;

DROP TABLE IF EXISTS sealed_rankings;

-- The columns of live_grades.
CREATE TABLE IF NOT EXISTS grade_rows
(
    basis         UInt64 CODEC(ZSTD(1)),
    task          LowCardinality(String),
    model         LowCardinality(String),
    prompt_set    LowCardinality(String),
    benchmark     LowCardinality(String),
    entity_id     String,
    type          LowCardinality(String),
    culture       LowCardinality(String),
    country       LowCardinality(String),
    lang          LowCardinality(String),
    text          String,
    context_id    LowCardinality(String),
    generated     String,
    reply         String,
    answer        String,
    method        LowCardinality(String),
    finish_reason LowCardinality(String),
    stored_at     DateTime64(9, 'UTC') CODEC(ZSTD(1)),
    on_target     UInt8,
    hits          Array(Float64) CODEC(ZSTD(1)),
    trials        Array(Float64) CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, basis, model, prompt_set, entity_id, lang, context_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- A set with every prompt answered can never change, so it is summed up once, in the next three tables, and then named here.
CREATE TABLE IF NOT EXISTS seals
(
    basis      UInt64,
    model      String,
    prompt_set String
)
ENGINE = ReplacingMergeTree
ORDER BY (basis, model, prompt_set)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The columns of open_scores.
CREATE TABLE IF NOT EXISTS score_rows
(
    basis        UInt64,
    task         LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    entity_id    String,
    type         LowCardinality(String),
    culture      LowCardinality(String),
    country      LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    is_reference UInt8,
    seen_key     String,
    cut_off      UInt64,
    replies      Array(String),
    asked        Array(UInt64),
    hits         Array(Float64),
    trials       Array(Float64)
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, basis, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The columns of open_summaries.
CREATE TABLE IF NOT EXISTS summary_rows
(
    basis         UInt64,
    task          LowCardinality(String),
    model         LowCardinality(String),
    prompt_set    LowCardinality(String),
    benchmark     LowCardinality(String),
    entity_id     String,
    type          LowCardinality(String),
    culture       LowCardinality(String),
    country       LowCardinality(String),
    lang          LowCardinality(String),
    text          String,
    spelling_id   UInt64,
    is_reference  UInt8,
    n             UInt64,
    predicted     UInt64,
    slot_labels   Array(String),
    n_tokens      UInt64,
    pieces        Array(String),
    folded_pieces Array(String),
    cased_tags    Map(String, UInt64),
    uncased_tags  Map(String, UInt64)
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, basis, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The columns of open_rankings.
CREATE TABLE IF NOT EXISTS ranking_rows
(
    basis        UInt64,
    task         LowCardinality(String),
    aggregate    LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    entity_id    String,
    type         LowCardinality(String),
    culture      LowCardinality(String),
    country      LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    method       LowCardinality(String),
    contexts     UInt64,
    n            UInt64,
    preferred    UInt64,
    rival_hits   Array(UInt64),
    rival_trials Array(UInt64)
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, aggregate, basis, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
