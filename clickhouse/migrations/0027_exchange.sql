-- What the model read. It is empty in an answer of an earlier format, until a command has rendered it again.
ALTER TABLE answers ADD COLUMN IF NOT EXISTS prompt String CODEC(ZSTD(1));

-- The rules that counts from another program are under; empty if caravan has counted them. Such totals list only the spellings that they know.
-- Every array of a spelling's counts holds the one that was imported, as does every array of a pair's, and a size of 0 is unknown.
ALTER TABLE corpus_totals ADD COLUMN IF NOT EXISTS imported Array(String);
