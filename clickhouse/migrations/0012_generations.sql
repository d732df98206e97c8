-- A drop starts a corpus's next generation, by one row here. Rows of earlier generations are never read,
-- so a drop takes effect whole, and a count that began before it can add nothing after it.
CREATE TABLE IF NOT EXISTS corpus_generations
(
    corpus     String,
    generation UInt64
)
ENGINE = ReplacingMergeTree(generation)
ORDER BY corpus
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

ALTER TABLE shard_counts
    ADD COLUMN IF NOT EXISTS generation UInt64,
    MODIFY ORDER BY (corpus, job, content_hash, generation);

-- A count's edition is when its spellings were loaded, in Unix nanoseconds. Readers take the latest
-- edition, and as it is in the key, no row of an earlier one can replace that, however late it comes.
ALTER TABLE source_events
    ADD COLUMN IF NOT EXISTS generation UInt64,
    ADD COLUMN IF NOT EXISTS edition Int64,
    MODIFY ORDER BY (corpus, benchmark, lang, normalization, source, event, generation, edition);

ALTER TABLE corpus_totals
    ADD COLUMN IF NOT EXISTS generation UInt64,
    ADD COLUMN IF NOT EXISTS edition Int64,
    MODIFY ORDER BY (corpus, benchmark, lang, normalization, generation, edition);
