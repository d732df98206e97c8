-- A set with every prompt answered can never change, so what the analyses need of it is worked out once, and
-- then it is named here. The views work out any other set as they read. A change to live_summaries,
-- live_rankings or a scoring rule therefore needs a migration that empties these three tables.
CREATE TABLE IF NOT EXISTS sealed_sets
(
    model      String,
    prompt_set String
)
ENGINE = ReplacingMergeTree
ORDER BY (model, prompt_set)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The columns of live_summaries.
CREATE TABLE IF NOT EXISTS sealed_summaries
(
    task          LowCardinality(String),
    model         LowCardinality(String),
    prompt_set    LowCardinality(String),
    benchmark     LowCardinality(String),
    entity_id     String,
    type          LowCardinality(String),
    culture       LowCardinality(String),
    country       LowCardinality(String),
    lang          LowCardinality(String),
    text          String,
    spelling_id   UInt64,
    is_reference  UInt8,
    n             UInt64,
    exact         UInt64,
    lenient       UInt64,
    contains      UInt64,
    predicted     UInt64,
    slot_labels   Array(String),
    seen_key      String,
    replies       Array(String),
    n_tokens      UInt64,
    pieces        Array(String),
    folded_pieces Array(String),
    cased_tags    Map(String, UInt64),
    uncased_tags  Map(String, UInt64)
)
ENGINE = ReplacingMergeTree
PARTITION BY task
ORDER BY (task, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The columns of live_rankings.
CREATE TABLE IF NOT EXISTS sealed_rankings
(
    aggregate    LowCardinality(String),
    model        LowCardinality(String),
    prompt_set   LowCardinality(String),
    benchmark    LowCardinality(String),
    entity_id    String,
    type         LowCardinality(String),
    culture      LowCardinality(String),
    country      LowCardinality(String),
    lang         LowCardinality(String),
    text         String,
    spelling_id  UInt64,
    method       LowCardinality(String),
    contexts     UInt64,
    n            UInt64,
    preferred    UInt64,
    rival_hits   Array(UInt64),
    rival_trials Array(UInt64)
)
ENGINE = ReplacingMergeTree
ORDER BY (aggregate, model, prompt_set, entity_id, lang)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Joins on this are several times as fast as on its parts.
CREATE OR REPLACE FUNCTION caravan_spelling_id AS (benchmark, lang, text) -> sipHash64(CAST(benchmark AS String), CAST(lang AS String), text);

ALTER TABLE entity_rows ADD COLUMN IF NOT EXISTS folded String MATERIALIZED caravan_fold(text);

ALTER TABLE benchmark_loads ADD COLUMN IF NOT EXISTS scripts Array(String) DEFAULT arrayMap(l -> transform(l, ['ar', 'en'], ['Arabic', 'Latin'], ''), languages);

-- A language has one lexicon. Its rows are written first, so one that is named here is whole.
CREATE TABLE IF NOT EXISTS lexicon_loads
(
    lang      String,
    version   String,
    source    String,
    entries   UInt64,
    loaded_at DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(loaded_at)
ORDER BY lang
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS lexicon_rows
(
    lang    LowCardinality(String),
    version LowCardinality(String),
    word    String,
    pos     LowCardinality(String),
    sense   String,
    folded  String MATERIALIZED caravan_fold(word)
)
ENGINE = ReplacingMergeTree
ORDER BY (lang, version, word, pos, sense)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- From the study file.
CREATE TABLE IF NOT EXISTS model_sizes
(
    model      String,
    parameters Float64,
    set_at     DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY model
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Insert a row into either of these two to add or change one. Those below are older than any of yours.
CREATE TABLE IF NOT EXISTS country_aliases
(
    alias   String,
    country String,
    set_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY alias
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

INSERT INTO country_aliases SELECT alias, country, 0 FROM values('alias String, country String',
    ('UAE', 'United Arab Emirates'), ('KSA', 'Saudi Arabia'), ('USA', 'United States'), ('US', 'United States'),
    ('United States of America', 'United States'), ('UK', 'United Kingdom'));

CREATE TABLE IF NOT EXISTS language_families
(
    country String,
    family  String,
    set_at  DateTime64(9, 'UTC') DEFAULT now64(9)
)
ENGINE = ReplacingMergeTree(set_at)
ORDER BY country
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The languages behind a region's place names. The first four groups are in the text of the paper's
-- appendix C.2; the others are model-labelled, and have not been compared with its map.
INSERT INTO language_families SELECT arrayJoin(countries), family, 0 FROM values('family String, countries Array(String)',
    ('Aramaic and Canaanite', ['Lebanon', 'Syria', 'Palestine', 'Jordan']),
    ('South Arabian', ['Yemen', 'Oman']),
    ('North Arabian', ['Saudi Arabia']),
    ('Comorian', ['Comoros']),
    ('North Arabian', ['Kuwait', 'Bahrain', 'Qatar', 'United Arab Emirates']),
    ('Akkadian and Aramaic', ['Iraq']),
    ('Berber', ['Morocco', 'Algeria', 'Tunisia', 'Libya', 'Mauritania']),
    ('Egyptian', ['Egypt']),
    ('Cushitic and Nubian', ['Sudan', 'Somalia', 'Djibouti']));
