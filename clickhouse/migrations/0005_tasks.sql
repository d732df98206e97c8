-- The reply of every task but QA is JSON. What the views need is taken out of it as it arrives.
ALTER TABLE answers
    ADD COLUMN IF NOT EXISTS method LowCardinality(String) MATERIALIZED if(task = 'infill', JSONExtractString(reply, 'method'), ''),
    ADD COLUMN IF NOT EXISTS token_logprobs Array(Float64) MATERIALIZED JSONExtract(if(task = 'infill', reply, ''), 'token_logprobs', 'Array(Float64)'),
    ADD COLUMN IF NOT EXISTS slot Tuple(UInt32, UInt32) MATERIALIZED (JSONExtractUInt(reply, 'slot_start'), JSONExtractUInt(reply, 'slot_end')),
    ADD COLUMN IF NOT EXISTS spans Array(Tuple(label String, start UInt32, end UInt32))
        MATERIALIZED JSONExtract(if(task = 'ner', reply, ''), 'spans', 'Array(Tuple(label String, start UInt32, end UInt32))');

CREATE TABLE IF NOT EXISTS article_rows
(
    benchmark LowCardinality(String),
    version   LowCardinality(String),
    entity_id String,
    lang      LowCardinality(String),
    text      String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (benchmark, version, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Which of a token classifier's labels marks each entity type. Insert a row to change one: no inference is needed.
CREATE TABLE IF NOT EXISTS ner_labels
(
    model  String,
    type   String,
    label  String,
    set_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY (model, type)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- White space is left out because training files split "St. John's" into words in their own ways.
CREATE OR REPLACE FUNCTION caravan_seen_key AS (s) -> replaceRegexpAll(caravan_fold(s), '[\\s\\p{Z}]+', '');

-- The entities that a token classifier saw in fine-tuning. Insert rows for a model that was trained elsewhere.
CREATE TABLE IF NOT EXISTS seen_entities
(
    model LowCardinality(String),
    text  String
)
ENGINE = ReplacingMergeTree
ORDER BY (model, text)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS vocabulary_rows
(
    model     String,
    size      UInt64,
    by_script Map(String, UInt64)
)
ENGINE = ReplacingMergeTree
ORDER BY model
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS finetune_rows
(
    folder               String,
    base                 String,
    task                 LowCardinality(String),
    data                 String,
    train_sentences      UInt64,
    validation_sentences UInt64,
    test_sentences       UInt64,
    learning_rate        Float64,
    epoch                UInt32,
    validation_f1        Float64,
    test_f1              Float64,
    recipe               String
)
ENGINE = ReplacingMergeTree
ORDER BY folder
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Sentences that may belong to a sample, kept while its pass runs. The sample is the lowest ranks.
CREATE TABLE IF NOT EXISTS sentence_candidates
(
    batch     UInt64,
    text      LowCardinality(String),
    rank      UInt64,
    sentence  String,
    stored_at DateTime('UTC') DEFAULT now()
)
ENGINE = ReplacingMergeTree
PARTITION BY batch
ORDER BY (text, rank, sentence)
SETTINGS old_parts_lifetime = 0;

CREATE TABLE IF NOT EXISTS sentence_rows
(
    sample   LowCardinality(String),
    text     LowCardinality(String),
    rank     UInt64,
    sentence String CODEC(ZSTD(1))
)
ENGINE = ReplacingMergeTree
ORDER BY (sample, text, rank, sentence)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Written after the sample's sentences, so a sample that is here is whole.
CREATE TABLE IF NOT EXISTS sample_rows
(
    sample     String,
    corpus     String,
    benchmark  String,
    version    String,
    lang       String,
    documents  UInt64,
    size       UInt32,
    seed       Int64,
    entity_ids Array(String),
    spellings  Array(String),
    chosen_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(chosen_at)
ORDER BY sample
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
