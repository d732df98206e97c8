-- One row per model, prompt set, score, type, language, culture, corpus, way to measure the factors, and factor that has data, with one for the remainder:
-- its part of the gap, in points. A row serves all the settings that it lists. A factor has no part if it is confounded, or if there are too few spellings.
CREATE TABLE gap_parts
(
    score               LowCardinality(String),
    model               LowCardinality(String),
    prompt_set          LowCardinality(String),
    benchmark           LowCardinality(String),
    type                LowCardinality(String),
    lang                LowCardinality(String),
    culture             LowCardinality(String),
    corpus              LowCardinality(String),
    is_main             UInt8,                         -- The corpus is the language's largest, or there is none.
    settings            Array(LowCardinality(String)), -- Each is a rule, a normalization, an overlap_normalization and a polysemy.
    factor              LowCardinality(String),
    gap                 Float64,
    part                Nullable(Float64),
    low                 Nullable(Float64),
    high                Nullable(Float64),
    df                  Float64,
    in_common           Nullable(Float64),
    confounded          UInt8,
    without_influential Float64,
    influential         Array(String),
    spellings           UInt64,
    reference_spellings UInt64,
    corpus_complete     UInt8,
    unanswered          UInt64
)
ORDER BY (score, is_main, model, prompt_set);

INSERT INTO gap_parts
WITH
    fitted AS (SELECT * FROM fitted_parts INNER JOIN factor_choices USING (choice)),
    -- Unless the benchmark has made it a factor, the entities' source has a row only where it cannot be told from culture.
    with_sources AS
    (
        SELECT * FROM fitted
        UNION ALL
        SELECT fitted.* REPLACE ('source' AS factor, sources_in_common AS common)
        FROM fitted
        INNER JOIN source_overlaps USING (benchmark, type, culture)
        WHERE fitted.factor = 'remainder' AND NOT caravan_separable(sources_in_common) AND NOT mapContains(ways, 'source')
    )
SELECT
    unit, score, model, prompt_set, benchmark, type, lang, culture, corpus, is_main, settings, factor, 100 * f.gap AS gap,
    factor != 'remainder' AND NOT caravan_separable(common) AS confounded, if(factor = 'remainder', NULL, 100 * common) AS in_common,
    if(confounded OR df < 10, NULL, 100 * f.part) AS part, df,
    -- If no spelling moves the part, as when every reply on one side is right and every one on the other wrong, it has the margin of such a gap.
    if(variance > 1e-15, caravan_margin(variance, df + 1), hypot(caravan_margin_of_none(spellings), caravan_margin_of_none(reference_spellings))) AS margin,
    if(variance > 1e-15, part - margin, part - least(margin, 100 + part)) AS low,
    if(variance > 1e-15, part + margin, part + least(margin, 100 - part)) AS high,
    100 * f.without_influential AS without_influential, influential, spellings, reference_spellings, corpus_complete, unanswered
FROM with_sources AS f
INNER JOIN (SELECT unit, model, prompt_set, unanswered FROM due) AS runs USING (unit)
