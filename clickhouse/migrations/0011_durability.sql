-- A merge replaces parts that are on disk, so its own part must be on disk before they go.
ALTER TABLE benchmark_loads MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE entity_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE context_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE extra_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE article_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE jobs MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE shard_counts MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE source_events MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE corpus_totals MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE model_bindings MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE prompt_set_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE prompt_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE subscriptions MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE replies MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE answers MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE ner_labels MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE seen_entities MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE vocabulary_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE finetune_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE sentence_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE sample_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE lexicon_loads MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE lexicon_rows MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE model_sizes MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE country_aliases MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE language_families MODIFY SETTING min_rows_to_fsync_after_merge = 1;

ALTER TABLE schema_migrations MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

ALTER TABLE rejections MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- A sample is sealed from these, and nothing would notice that one was lost.
ALTER TABLE sentence_candidates MODIFY SETTING fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- Block rows are not synced, so a power cut breaks any number of their parts, which must not keep the table shut.
ALTER TABLE block_counts MODIFY SETTING max_suspicious_broken_parts = 1000000000, max_suspicious_broken_parts_bytes = 1000000000000;
