-- A job may count documents, and may be a search, which search describes in JSON.
ALTER TABLE jobs ADD COLUMN IF NOT EXISTS documents Bool, ADD COLUMN IF NOT EXISTS search String;

-- cut tells apart the documents that are cut across rows, each of which has only a piece. For rows of whole documents it is 0.
-- A label is a document's domain, or a phrase that it holds. Its tie to a spelling is the documents that have both.
ALTER TABLE block_counts
    ADD COLUMN IF NOT EXISTS cut UInt64,
    ADD COLUMN IF NOT EXISTS n_documents Array(UInt32),
    ADD COLUMN IF NOT EXISTS n_documents_clitic Array(UInt32),
    ADD COLUMN IF NOT EXISTS labels Array(String),
    ADD COLUMN IF NOT EXISTS tie_spelling Array(Array(UInt32)),
    ADD COLUMN IF NOT EXISTS tie_documents Array(Array(UInt32)),
    ADD COLUMN IF NOT EXISTS passage_spelling Array(UInt32),
    ADD COLUMN IF NOT EXISTS passage_rank Array(UInt64),
    ADD COLUMN IF NOT EXISTS passage_document Array(UInt64),
    ADD COLUMN IF NOT EXISTS passage_parts Array(Array(String));

ALTER TABLE shard_counts
    ADD COLUMN IF NOT EXISTS has_documents Bool,
    ADD COLUMN IF NOT EXISTS n_documents Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS n_documents_clitic Array(UInt64) CODEC(T64, ZSTD(1));

-- They are empty unless every shard has them.
ALTER TABLE corpus_totals
    ADD COLUMN IF NOT EXISTS n_documents Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS n_documents_clitic Array(UInt64) CODEC(T64, ZSTD(1));

-- A search is counted as a benchmark is, with a tab and its id for the benchmark's name. Its recipe is a hash of all that was asked but the phrases.
CREATE TABLE IF NOT EXISTS search_rows
(
    corpus        String,
    generation    UInt64,
    search        String,
    recipe        String,
    lang          String,
    normalization String,
    rule          String,
    seed          Int64,
    passages      UInt32,
    phrases       Array(String) CODEC(ZSTD(1)),
    others        Array(String),
    asked_at      DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(asked_at)
PARTITION BY corpus
ORDER BY (corpus, search, generation)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- A shard's leading labels for a phrase: its domains, or else the phrases that it is paired with. No other label has more documents than floor.
-- Of two rows for a shard, one whose blocks were partly lost has the lower total.
CREATE TABLE IF NOT EXISTS shard_ties
(
    corpus       LowCardinality(String),
    generation   UInt64,
    search       LowCardinality(String),
    is_pair      Bool,
    text         String CODEC(ZSTD(1)),
    content_hash LowCardinality(String),
    job          LowCardinality(String),
    labels       Array(String) CODEC(ZSTD(1)),
    n_documents  Array(UInt64) CODEC(T64, ZSTD(1)),
    floor        UInt64 CODEC(T64, ZSTD(1)),
    total        UInt64 CODEC(T64, ZSTD(1))
)
ENGINE = ReplacingMergeTree(total)
PARTITION BY corpus
ORDER BY (corpus, search, is_pair, text, content_hash, job, generation)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, old_parts_lifetime = 0, merge_max_block_size = 1024;

-- A shard's passages that were among a search's lowest ranks when it was read.
CREATE TABLE IF NOT EXISTS shard_passages
(
    corpus       LowCardinality(String),
    generation   UInt64,
    search       LowCardinality(String),
    text         String CODEC(ZSTD(1)),
    rank         UInt64,
    content_hash LowCardinality(String),
    job          LowCardinality(String),
    document     UInt64 CODEC(T64, ZSTD(1)),
    before       String CODEC(ZSTD(1)),
    match        String CODEC(ZSTD(1)),
    after        String CODEC(ZSTD(1)),
    url          String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
PARTITION BY corpus
ORDER BY (corpus, search, text, rank, content_hash, job, generation)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, old_parts_lifetime = 0;

ALTER TABLE sentence_rows ADD COLUMN IF NOT EXISTS source String, ADD COLUMN IF NOT EXISTS document UInt64, ADD COLUMN IF NOT EXISTS url String;
