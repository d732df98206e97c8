-- What counters report of the shards that they read by themselves. Its loss only has a shard read again.
CREATE TABLE IF NOT EXISTS shard_readings
(
    ticket       UInt64,
    attempt      UInt64,
    state        Enum8('reading' = 1, 'refused' = 2, 'failed' = 3, 'done' = 4),
    position     Int64,
    blocks       UInt32,
    content_hash String,
    fingerprint  String,
    documents    UInt64,
    lines        UInt64,
    bytes        UInt64,
    bad_lines    UInt64,
    error        String,
    at           DateTime('UTC') DEFAULT now()
)
ENGINE = MergeTree
ORDER BY ticket
TTL at + INTERVAL 2 DAY
SETTINGS min_parts_to_merge_at_once = 20, old_parts_lifetime = 0;
