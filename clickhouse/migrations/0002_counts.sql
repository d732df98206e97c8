-- A job is all that decides a shard's counts. Its dictionary is that less the reader's
-- options: shards of one dictionary can be summed. Counts refer to spellings by
-- their place in this array, from 1.
CREATE TABLE IF NOT EXISTS jobs
(
    job           String,
    dictionary    String,
    normalization LowCardinality(String),
    rule_version  UInt32,
    options       String,
    spellings     Array(String) CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY job
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A row per block, kept until its shard is sealed. A block delivered twice is here
-- twice, and readers take one. A batch is about a gigabyte of one producer's attempts,
-- so that many small shards do not make many partitions.
-- There is no fsync, since a producer notices a lost row, and little merging, since rows live for seconds.
CREATE TABLE IF NOT EXISTS block_counts
(
    batch         UInt64,
    attempt       UInt64,
    block         UInt32,
    job           LowCardinality(String),
    words         UInt32,
    invalid_bytes UInt32,
    spelling      Array(UInt32),
    n_substring   Array(UInt32),
    n_word        Array(UInt32),
    n_clitic      Array(UInt32),
    stored_at     DateTime('UTC') DEFAULT now()
)
ENGINE = MergeTree
PARTITION BY batch
ORDER BY (attempt, block)
SETTINGS min_bytes_for_wide_part = 1000000000, min_parts_to_merge_at_once = 40, old_parts_lifetime = 0;

-- A row per sealed shard. Sealing the same content again writes the same row.
CREATE TABLE IF NOT EXISTS shard_counts
(
    corpus        LowCardinality(String),
    job           LowCardinality(String),
    content_hash  String,
    documents     UInt64,
    lines         UInt64,
    words         UInt64,
    bytes         UInt64,
    bad_lines     UInt64,
    invalid_bytes UInt64,
    spelling      Array(UInt32) CODEC(Delta, ZSTD(1)),
    n_substring   Array(UInt64) CODEC(T64, ZSTD(1)),
    n_word        Array(UInt64) CODEC(T64, ZSTD(1)),
    n_clitic      Array(UInt64) CODEC(T64, ZSTD(1))
)
ENGINE = ReplacingMergeTree
PARTITION BY corpus
ORDER BY (corpus, job, content_hash)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 0, merge_max_block_size = 32;

-- The latest event of each kind for each source. They are separate rows so that
-- neither listing a source again nor failing to read it can undo its counts.
CREATE TABLE IF NOT EXISTS source_events
(
    corpus        LowCardinality(String),
    benchmark     LowCardinality(String),
    lang          LowCardinality(String),
    normalization LowCardinality(String),
    source        String,
    event         Enum8('listed' = 1, 'counted' = 2, 'failed' = 3, 'removed' = 4),
    corpus_lang   LowCardinality(String),
    dictionary    LowCardinality(String),
    job           LowCardinality(String),
    fingerprint   String,
    content_hash  String,
    bad_lines     UInt64,
    error         String,
    at            DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(at)
PARTITION BY corpus
ORDER BY (corpus, benchmark, lang, normalization, source, event)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 0;

-- A corpus's totals are one row, recomputed from its shards and replaced whole. It has every
-- spelling that was looked for, so one that was not is missing rather than zero.
CREATE TABLE IF NOT EXISTS corpus_totals
(
    corpus        LowCardinality(String),
    benchmark     LowCardinality(String),
    lang          LowCardinality(String),
    normalization LowCardinality(String),
    dictionary    String,
    shard_digest  String,
    shards        UInt64,
    documents     UInt64,
    lines         UInt64,
    words         UInt64,
    bytes         UInt64,
    bad_lines     UInt64,
    invalid_bytes UInt64,
    text          Array(String) CODEC(ZSTD(1)),
    n_substring   Array(UInt64) CODEC(T64, ZSTD(1)),
    n_word        Array(UInt64) CODEC(T64, ZSTD(1)),
    n_clitic      Array(UInt64) CODEC(T64, ZSTD(1)),
    published_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(published_at)
PARTITION BY corpus
ORDER BY (corpus, benchmark, lang, normalization)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 0;

-- Kafka records that a worker could not use, and stepped over.
CREATE TABLE IF NOT EXISTS rejections
(
    topic       LowCardinality(String),
    partition   Int32,
    offset      Int64,
    cause       String,
    head        String, -- The record's first bytes, in hexadecimal.
    rejected_at DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
ORDER BY (topic, partition, offset, head);
