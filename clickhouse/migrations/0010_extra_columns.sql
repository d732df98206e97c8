-- The columns of a benchmark that caravan gives no meaning. They can change within a version, so
-- each edition stays under its digest, for the prompt sets drawn from it. An id is an entity's or a context's.
CREATE TABLE IF NOT EXISTS extra_rows
(
    benchmark LowCardinality(String),
    version   LowCardinality(String),
    extras    LowCardinality(String),
    id        String,
    extra     Map(String, String)
)
ENGINE = ReplacingMergeTree
ORDER BY (benchmark, version, extras, id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

ALTER TABLE benchmark_loads ADD COLUMN IF NOT EXISTS extras String;
