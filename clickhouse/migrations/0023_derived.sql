-- The functions, views and derived tables that the store has, each with a digest of its text and of all that it uses.
-- One that is here and no longer in the source is dropped.
CREATE TABLE IF NOT EXISTS definitions
(
    name       String,
    kind       Enum8('FUNCTION' = 1, 'VIEW' = 2, 'TABLE' = 3),
    digest     String,
    is_gone    Bool,
    defined_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(defined_at)
ORDER BY name
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- Those that formats 1 and 2 may have.
INSERT INTO definitions (name, kind, defined_at) SELECT arrayJoin([
    'adaptations', 'any_adaptations', 'baselines', 'bases', 'benchmarks', 'brief_scores', 'by_country', 'by_frequency', 'by_model_size', 'by_overlap',
    'by_part_of_speech', 'by_polysemy', 'by_pooled_frequency', 'by_tokens', 'by_vocabulary', 'cbs', 'cbs_by_entity', 'chosen_score', 'claims',
    'composition', 'contexts', 'contrast_parts', 'contrasts', 'control_sets', 'corpora', 'counted_corpora', 'crossed_cbs', 'current_events',
    'current_searches', 'current_totals', 'dropped_generations', 'entities', 'entity_counts', 'entity_polysemy', 'entity_rankings', 'entity_scores',
    'entity_summaries', 'entity_tokens', 'explained_gaps', 'extra_columns', 'factor_cells', 'factor_fits', 'factor_moves', 'factor_parts',
    'factor_sums', 'failed_prompts', 'findings', 'findings_under', 'finetunes', 'fixed_cbs', 'fixed_gaps', 'frequencies', 'gap_differences', 'gaps',
    'graded_entities', 'grades', 'hardest_entities', 'infill_answers', 'infill_results', 'influences', 'language_gaps', 'lexicon', 'lexicons',
    'live_grades', 'live_rankings', 'live_summaries', 'main_sets', 'main_treatments', 'manifest', 'matched_gaps', 'mean_cbs', 'mean_gaps',
    'model_differences', 'named_scores', 'ner_f1', 'ner_results', 'open_answers', 'open_crossed_cbs', 'open_outcomes', 'open_rankings', 'open_scores',
    'open_sets', 'open_summaries', 'open_work', 'opposed_outcomes', 'outcomes', 'overlaps', 'paired_outcomes', 'passages', 'phrase_counts',
    'phrase_domains', 'phrase_pairs', 'pos_results', 'probes', 'prompt_sets', 'qa_answers', 'qa_gap', 'qa_results', 'rankings', 'readings',
    'rejected_records', 'reworded_sets', 'robustness', 'sampled_sentences', 'score_variants', 'scored_entities', 'scored_readings', 'scores',
    'sealed', 'search_passages', 'search_ties', 'searched_shards', 'searches', 'set_aside', 'shown_phrases', 'source_overlaps', 'source_states',
    'spelling_counts', 'spelling_polysemy', 'spelling_scores', 'spelling_tokens', 'spelling_totals', 'spelling_traits', 'summaries', 'task_results',
    'tasks', 'tokenized_scores', 'top_entities', 'top_spellings', 'traits', 'treated_gaps', 'treated_groups', 'treated_parts', 'treated_results',
    'treated_sets', 'treatment_claims', 'treatment_effects', 'type_contrasts', 'vocabularies', 'word_levels']) AS name, 'VIEW', 0
WHERE name IN (SELECT name FROM system.tables WHERE database = currentDatabase());

INSERT INTO definitions (name, kind, defined_at) SELECT arrayJoin([
    'caravan_after', 'caravan_alike', 'caravan_all_hits', 'caravan_all_trials', 'caravan_array_moments', 'caravan_as_estimate', 'caravan_as_moments',
    'caravan_before', 'caravan_bin', 'caravan_bin_name', 'caravan_by_context', 'caravan_by_factor', 'caravan_by_paraphrase', 'caravan_cell',
    'caravan_checked', 'caravan_choice', 'caravan_choice_in', 'caravan_closing', 'caravan_clusters', 'caravan_compared', 'caravan_contains',
    'caravan_contains_in', 'caravan_core', 'caravan_core_in', 'caravan_default_rule', 'caravan_difference', 'caravan_digest', 'caravan_documents',
    'caravan_drop_article', 'caravan_drop_article_in', 'caravan_drop_ignored_in', 'caravan_drop_type_word', 'caravan_estimate', 'caravan_exact',
    'caravan_exact_in', 'caravan_factors', 'caravan_fold', 'caravan_fold_in', 'caravan_functions', 'caravan_gap_spread', 'caravan_in_robustness',
    'caravan_interval', 'caravan_is_search', 'caravan_kept', 'caravan_language', 'caravan_language_of', 'caravan_least_by', 'caravan_lenient',
    'caravan_lenient_in', 'caravan_likelihoods', 'caravan_margin', 'caravan_matched', 'caravan_mentions', 'caravan_mentions_in', 'caravan_moments',
    'caravan_moments_each', 'caravan_noise', 'caravan_normalization', 'caravan_opening', 'caravan_p', 'caravan_paired_scatter', 'caravan_percent',
    'caravan_polysemy', 'caravan_pooled', 'caravan_preferred', 'caravan_qualified', 'caravan_rising', 'caravan_rows', 'caravan_rule',
    'caravan_rule_in', 'caravan_score', 'caravan_seen_key', 'caravan_separable', 'caravan_share', 'caravan_sides', 'caravan_solved', 'caravan_spans',
    'caravan_spelling_id', 'caravan_squares', 'caravan_standing', 'caravan_stands', 'caravan_stratum', 'caravan_strict_spans', 'caravan_supported',
    'caravan_t', 'caravan_task', 'caravan_thin', 'caravan_ties', 'caravan_token_bin', 'caravan_trim', 'caravan_trim_in', 'caravan_two_sample',
    'caravan_typeset', 'caravan_unbiased', 'caravan_unsorted', 'caravan_variance', 'caravan_weighted', 'caravan_widened', 'caravan_without_thinking',
    'caravan_word_counts']), 'FUNCTION', 0
WHERE (SELECT count() FROM schema_migrations WHERE views != '') > 0;

-- The latest build of each unit of the derived tables. Its rows are written first, so a build that is named here is whole.
-- A build's number is when it began to read the records, so of two that race, the one that read them later stands.
CREATE TABLE IF NOT EXISTS builds
(
    stage     LowCardinality(String),
    unit      UInt64,
    build     UInt64,
    inputs    UInt64, -- A hash of what it was built from.
    is_gone   Bool,   -- Its records are, so it has no rows.
    benchmark String,
    name      String, -- Of its task, corpus or language.
    error     String,
    built_at  DateTime64(3, 'UTC') DEFAULT now64(3)
)
ENGINE = ReplacingMergeTree(build)
PARTITION BY stage
ORDER BY (stage, unit)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- The state of the records when each stage was last found or made up to date. While they stay so, a refresh has nothing to look at.
CREATE TABLE IF NOT EXISTS refreshes
(
    stage    String,
    records  String,
    began_at DateTime64(9, 'UTC'),
    ended_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(ended_at)
ORDER BY stage
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1;

-- It stores nothing. A command holds the store's lock by keeping an insert into it open.
CREATE TABLE IF NOT EXISTS lock (beat UInt8) ENGINE = Null;

-- These held what was worked out from the answers, which the derived tables now do.
DROP TABLE IF EXISTS seals;

DROP TABLE IF EXISTS grade_rows;

DROP TABLE IF EXISTS score_rows;

DROP TABLE IF EXISTS summary_rows;

DROP TABLE IF EXISTS ranking_rows;

DROP TABLE IF EXISTS outcome_rows;

DROP TABLE IF EXISTS crossed_rows;

ALTER TABLE entity_rows DROP COLUMN IF EXISTS folded;

ALTER TABLE lexicon_rows DROP COLUMN IF EXISTS folded;
