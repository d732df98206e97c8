-- room is the tokens that a reply was given, apart from any for thinking. It is 0 for earlier rows, and for replies that are not generated.
ALTER TABLE replies ADD COLUMN IF NOT EXISTS room UInt64 CODEC(ZSTD(1));

ALTER TABLE answers ADD COLUMN IF NOT EXISTS room UInt64 CODEC(ZSTD(1));

-- Of two replies to a request, the one with more room stands, and then the earlier. Earlier rows keep their precedence, which is below zero.
ALTER TABLE replies MODIFY COLUMN precedence Int64
    DEFAULT if(room = 0, -toUnixTimestamp64Nano(now64(9)), toInt64(least(room, 500000)) * 10000000000000 - toUnixTimestamp64Milli(now64(3)));

-- As before, a prompt's first reply stands, and until there is one its latest failure does. But any new row outranks any earlier
-- one, all of which are below 8e18. So an answer that lacked room can be replaced, even if asking again fails.
ALTER TABLE answers MODIFY COLUMN precedence Int64
    MATERIALIZED if(error = '', 9000000000000000000 - toUnixTimestamp64Micro(stored_at), 8000000000000000000 + toUnixTimestamp64Micro(stored_at));
