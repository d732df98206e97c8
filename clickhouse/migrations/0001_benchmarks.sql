-- A load writes its rows under a new version and then names that version here, so
-- it appears whole or not at all. Earlier versions stay, for the prompt sets drawn from them.
CREATE TABLE IF NOT EXISTS benchmark_loads
(
    benchmark         String,
    version           String,
    languages         Array(String),
    culture           String,
    reference_culture String,
    loaded_at         DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(loaded_at)
ORDER BY (benchmark, version)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS entity_rows
(
    benchmark LowCardinality(String),
    version   LowCardinality(String),
    entity_id String,
    lang      LowCardinality(String),
    type      LowCardinality(String),
    culture   LowCardinality(String),
    country   LowCardinality(String),
    source    LowCardinality(String),
    type_word LowCardinality(String),
    text      String
)
ENGINE = ReplacingMergeTree
ORDER BY (benchmark, version, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS context_rows
(
    benchmark  LowCardinality(String),
    version    LowCardinality(String),
    context_id String,
    lang       LowCardinality(String),
    task       LowCardinality(String),
    type       LowCardinality(String),
    text       String
)
ENGINE = ReplacingMergeTree
ORDER BY (benchmark, version, context_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
