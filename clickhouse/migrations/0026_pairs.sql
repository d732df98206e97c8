-- A pairing is the pairs that a job counts, each of an entity's spelling (text) and a value (other). A pair is known by its place in pair_text and pair_other, from 1.
-- A pair whose text is empty counts the documents that hold the value, with or without any entity.
CREATE TABLE IF NOT EXISTS pairings
(
    pairing        String,
    benchmark      String,                     -- Empty for a search.
    paired_column  String,
    rule           String,                     -- The counting rule that makes a mention.
    stops          String,                     -- The language's own marks that end a sentence.
    texts          Array(String) CODEC(ZSTD(1)),
    others         Array(String) CODEC(ZSTD(1)),
    pair_text      Array(UInt32),              -- A place in texts, from 0.
    pair_other     Array(UInt32),              -- A place in others, from 0.
    cells          Array(UInt64),              -- caravan_cell_id of each entity whose pairs are all here.
    text_aliases   Map(String, Array(String)),
    other_names    Map(String, Array(String)), -- What to look for, where that is not the value itself.
    other_aliases  Map(String, Array(String)),
    alias_checksum UInt64                      -- Of the benchmark's aliases, as in spelling_aliases.sql.
)
ENGINE = ReplacingMergeTree
ORDER BY pairing
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, index_granularity = 1, merge_max_block_size = 1;

ALTER TABLE jobs ADD COLUMN IF NOT EXISTS pairing String;

-- The five arrays of pairs are parallel, and have only the pairs that occur.
-- A piece of a long document counts no pair. It lists its mentions and the ends of its sentences, and the pairs are counted from all the pieces together.
ALTER TABLE block_counts
    ADD COLUMN IF NOT EXISTS pair Array(UInt32),
    ADD COLUMN IF NOT EXISTS pair_documents Array(UInt32),
    ADD COLUMN IF NOT EXISTS pair_sentences Array(UInt32),
    ADD COLUMN IF NOT EXISTS pair_documents_aliases Array(UInt32),
    ADD COLUMN IF NOT EXISTS pair_sentences_aliases Array(UInt32),
    ADD COLUMN IF NOT EXISTS piece_length Int32,
    ADD COLUMN IF NOT EXISTS mention_name Array(UInt32),
    ADD COLUMN IF NOT EXISTS mention_start Array(Int32),
    ADD COLUMN IF NOT EXISTS mention_end Array(Int32),
    ADD COLUMN IF NOT EXISTS sentence_ends Array(Int32);

ALTER TABLE shard_counts
    ADD COLUMN IF NOT EXISTS pairing LowCardinality(String),
    ADD COLUMN IF NOT EXISTS pair Array(UInt32) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_documents Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_sentences Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_documents_aliases Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_sentences_aliases Array(UInt64) CODEC(T64, ZSTD(1));

-- pairing is empty unless every shard has the same one. The arrays are parallel, and have only the pairs that occur.
ALTER TABLE corpus_totals
    ADD COLUMN IF NOT EXISTS pairing String,
    ADD COLUMN IF NOT EXISTS pair_text Array(String) CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_other Array(String) CODEC(ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_documents Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_sentences Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_documents_aliases Array(UInt64) CODEC(T64, ZSTD(1)),
    ADD COLUMN IF NOT EXISTS pair_sentences_aliases Array(UInt64) CODEC(T64, ZSTD(1));

-- For a passage that is behind a pair, the value that its sentence also holds.
ALTER TABLE shard_passages ADD COLUMN IF NOT EXISTS other String CODEC(ZSTD(1));
