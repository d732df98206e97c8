-- The columns of open_outcomes, stored when a set is sealed.
CREATE TABLE IF NOT EXISTS outcome_rows
(
    basis        UInt64,
    task         LowCardinality(String),
    score        LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    entity_id    String,
    type         LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    is_reference UInt8,
    is_cbs       UInt8,
    seen_key     String,
    question     UInt64,
    cells        Array(UInt64),
    hits         Array(Float64),
    trials       Array(Float64)
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, score, basis, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The types that by_pooled_frequency takes together. These are those of the paper's Figure 3.
CREATE TABLE IF NOT EXISTS type_pools
(
    type   String,
    pool   String,
    set_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY type
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

INSERT INTO type_pools SELECT type, pool, 0 FROM values('type String, pool String',
    ('food', 'food and beverage'), ('beverage', 'food and beverage'), ('names-female', 'names'), ('names-male', 'names'));
