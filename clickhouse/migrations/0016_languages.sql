-- The language files that a study has added or changed. An empty file stands for the built-in one.
CREATE TABLE IF NOT EXISTS language_rows
(
    code     String,
    file     String,
    saved_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(saved_at)
ORDER BY code
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- With no rules, a job has those that every language had in format 1.
ALTER TABLE jobs ADD COLUMN IF NOT EXISTS rules String, ADD COLUMN IF NOT EXISTS unit String DEFAULT 'words';

ALTER TABLE corpus_totals ADD COLUMN IF NOT EXISTS unit LowCardinality(String) DEFAULT 'words';
