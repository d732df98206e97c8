-- What has been dropped, and when, in Unix nanoseconds. An empty column stands for any.
CREATE TABLE IF NOT EXISTS drops
(
    model      String,
    benchmark  String,
    prompt_set String,
    dropped_at Int64
)
ENGINE = ReplacingMergeTree(dropped_at)
ORDER BY (model, benchmark, prompt_set)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- When the row's writer began, or 0 if that is not known. A row whose writer began before a drop is known to be stale, however late it lands.
ALTER TABLE replies ADD COLUMN IF NOT EXISTS began_at Int64 CODEC(ZSTD(1));

ALTER TABLE answers ADD COLUMN IF NOT EXISTS began_at Int64 CODEC(ZSTD(1));

ALTER TABLE reply_origins ADD COLUMN IF NOT EXISTS began_at Int64;
