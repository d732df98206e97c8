-- The model that a reply says it is from. It is empty if the server did not say, and for earlier rows.
ALTER TABLE replies ADD COLUMN IF NOT EXISTS reply_model LowCardinality(String) AFTER finish_reason;

ALTER TABLE answers ADD COLUMN IF NOT EXISTS reply_model LowCardinality(String) AFTER finish_reason;

-- Where each name's replies have come from. A worker adds its row before it stores a reply, and then
-- reads the others', so two that have different models cannot both go on.
CREATE TABLE IF NOT EXISTS reply_origins
(
    model       String,
    url         String,
    root        String,
    revision    String,
    reply_model String,
    is_alias    Bool,
    decoding    String,
    withdrawn   Bool,
    stated_at   DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(stated_at)
ORDER BY (model, url, root, revision, reply_model, is_alias, decoding)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
