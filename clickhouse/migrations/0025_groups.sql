-- groups are the cultures that are set against the reference. culture names the group if there is only one, and is otherwise empty.
-- factors are the columns of the entities that a gap is divided among, beside the usual factors.
ALTER TABLE benchmark_loads
    ADD COLUMN IF NOT EXISTS groups Array(String) DEFAULT [culture],
    ADD COLUMN IF NOT EXISTS factors Array(String);

-- The culture that a context calls for, if it names one.
ALTER TABLE context_rows ADD COLUMN IF NOT EXISTS culture LowCardinality(String);

ALTER TABLE answers ADD COLUMN IF NOT EXISTS called_for LowCardinality(String);

-- How to count the mentions of a spelling and its aliases: the count of each of some terms, times its weight.
-- The terms are among the dictionary's spellings. checksum says which aliases they were worked out for, as in spelling_aliases.sql.
CREATE TABLE IF NOT EXISTS alias_terms
(
    benchmark  LowCardinality(String),
    dictionary LowCardinality(String),
    checksum   UInt64,
    text       String,
    term       String,
    weight     Int32,
    is_name    Bool -- The term is also a spelling of the benchmark.
)
ENGINE = ReplacingMergeTree
ORDER BY (benchmark, dictionary, checksum, text, term)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;
