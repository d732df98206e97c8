-- A merge holds a granule of each of its 40 parts in memory, and a row here is about 100 KB, so granules must be small.
-- Their size cannot be altered. No count is lost with the table: a row serves only the command that is waiting for it, and that reads its shard again.
CREATE OR REPLACE TABLE block_counts AS block_counts
ENGINE = MergeTree
PARTITION BY batch
ORDER BY (attempt, block)
SETTINGS
    index_granularity = 4, merge_max_block_size = 4, min_bytes_for_wide_part = 1000000000, min_parts_to_merge_at_once = 40, old_parts_lifetime = 0,
    max_suspicious_broken_parts = 1000000000, max_suspicious_broken_parts_bytes = 1000000000000;
