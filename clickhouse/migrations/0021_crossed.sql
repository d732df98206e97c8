-- The columns of open_crossed_cbs, stored when a set is sealed.
CREATE TABLE IF NOT EXISTS crossed_rows
(
    basis      UInt64,
    model      LowCardinality(String),
    prompt_set LowCardinality(String),
    type       LowCardinality(String),
    lang       LowCardinality(String),
    aggregate  LowCardinality(String),
    wide_low   Nullable(Float64),
    wide_high  Nullable(Float64)
)
ENGINE = ReplacingMergeTree
ORDER BY (basis, model, prompt_set, type, lang, aggregate)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
