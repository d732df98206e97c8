-- Do the cultures' scores differ at all? One row per model, prompt set, score (not a CBS), type and language that has more than two cultures.
-- Each spelling's score is one observation, and each culture is there once, the reference too. A culture with one spelling is left out.
CREATE TABLE group_differences
(
    score                LowCardinality(String),
    model                LowCardinality(String),
    prompt_set           LowCardinality(String),
    benchmark            LowCardinality(String),
    type                 LowCardinality(String),
    lang                 LowCardinality(String),
    cultures             UInt64,
    spellings            UInt64,
    contexts             UInt64,
    lowest               Float64,           -- The least and the greatest of the cultures' scores, in percent.
    highest              Float64,
    spread               Float64,           -- The standard deviation of those, less what chance would give, in points.
    f                    Float64,
    between_df           Float64,
    within_df            Float64,
    p                    Float64,
    p_with_cut_off_right Float64,
    crossed_p            Nullable(Float64), -- With the contexts, or the paraphrases, as the sample. It needs 5 of either.
    unanswered           UInt64
)
ORDER BY (score, model, prompt_set);

INSERT INTO group_differences
WITH
    prompts AS
    (
        SELECT unit, score, type, lang, culture, text, context, paraphrase, cut_off, assumeNotNull(given_value) AS value, weight
        FROM (SELECT * FROM prompt_scores WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due) AND NOT seen) AS p
        INNER JOIN (SELECT unit, model, prompt_set FROM due) AS runs USING (model, prompt_set)
        ARRAY JOIN scores AS score, values AS given_value, weights AS weight
        WHERE given_value IS NOT NULL AND weight > 0 AND NOT caravan_is_cbs(score)
    ),

    -- 1. Brown and Forsythe's analysis of variance, with Mehrotra's degrees of freedom. It lets the cultures differ in size and in variance.
    by_spelling AS
    (
        SELECT
            unit, score, type, lang, takes_cut_off_as_right, culture,
            avgWeighted(if(takes_cut_off_as_right AND cut_off, toFloat64(score IN (SELECT score FROM scores WHERE better = 'higher')), value), weight) AS share
        FROM prompts
        ARRAY JOIN [0, 1] AS takes_cut_off_as_right
        GROUP BY unit, score, type, lang, takes_cut_off_as_right, culture, text
    ),
    by_culture AS
    (
        SELECT
            unit, score, type, lang, takes_cut_off_as_right, count() AS size, avg(share) AS mean, varSampStable(share) AS own_variance,
            size / sum(size) OVER whole AS portion, sum(size * mean) OVER whole / sum(size) OVER whole AS overall_mean,
            max(own_variance) OVER whole > 1e-15 AS has_variance
        FROM by_spelling
        GROUP BY unit, score, type, lang, takes_cut_off_as_right, culture
        HAVING size > 1
        WINDOW whole AS (PARTITION BY unit, score, type, lang, takes_cut_off_as_right)
    ),
    tests AS
    (
        SELECT
            unit, score, type, lang, takes_cut_off_as_right, count() AS cultures, sum(size) AS spellings, 100 * min(mean) AS lowest, 100 * max(mean) AS highest,
            sum(size * pow(mean - overall_mean, 2)) AS found, sum((1 - portion) * variance) AS by_chance,
            pow(by_chance, 2) / (sum((1 - 2 * portion) * pow(variance, 2)) + pow(sum(portion * variance), 2)) AS between_df,
            pow(by_chance, 2) / sum(pow((1 - portion) * variance, 2) / (size - 1)) AS within_df,
            100 * sqrt(greatest(0., found - by_chance) / sum(size * (1 - portion))) AS spread
        -- If the spellings of every culture all score alike, the variance of a coin with the overall score stands in.
        FROM (SELECT *, if(has_variance, own_variance, greatest(1e-15, overall_mean * (1 - overall_mean))) AS variance FROM by_culture)
        GROUP BY unit, score, type, lang, takes_cut_off_as_right
        HAVING cultures > 2
    ),
    tested AS
    (
        SELECT *, caravan_f_test(found, by_chance, between_df, within_df) AS p, maxIf(p, takes_cut_off_as_right) OVER (PARTITION BY unit, score, type, lang) AS p_with_cut_off_right
        FROM tests
        QUALIFY NOT takes_cut_off_as_right
    ),

    -- 2. The same question with contexts as the observations: do the cultures differ by more than their differences vary from one context to the next?
    by_level AS
    (
        SELECT
            unit, score, type, lang, is_paraphrase, if(is_paraphrase, paraphrase, context) AS level, culture, avgWeighted(value, weight) AS share,
            share - avg(share) OVER (PARTITION BY unit, score, type, lang, is_paraphrase, level) AS lead
        FROM prompts
        ARRAY JOIN [0, 1] AS is_paraphrase
        GROUP BY unit, score, type, lang, is_paraphrase, level, culture
    ),
    level_tests AS
    (
        SELECT
            unit, score, type, lang, is_paraphrase, max(levels) AS most_levels, count() - 1 AS culture_df, greatest(1, culture_df * (most_levels - 1)) AS crossed_df,
            if(most_levels >= 5, caravan_f_test(sum(levels * pow(mean_lead, 2)) / culture_df, sum(squares) / crossed_df, culture_df, crossed_df), NULL) AS level_p
        FROM (SELECT unit, score, type, lang, is_paraphrase, count() AS levels, avg(lead) AS mean_lead, levels * varPopStable(lead) AS squares FROM by_level GROUP BY unit, score, type, lang, is_paraphrase, culture)
        GROUP BY unit, score, type, lang, is_paraphrase
    )
SELECT
    unit, score, model, prompt_set, benchmark, type, lang, cultures, spellings, contexts, lowest, highest, spread,
    found / by_chance AS f, between_df, within_df, p, p_with_cut_off_right, crossed_p, unanswered
FROM tested
INNER JOIN
(
    SELECT unit, score, type, lang, maxIf(most_levels, NOT is_paraphrase) AS contexts, max(level_p) AS crossed_p FROM level_tests GROUP BY unit, score, type, lang
) AS crossed USING (unit, score, type, lang)
INNER JOIN (SELECT unit, model, prompt_set, benchmark, unanswered FROM due) AS runs USING (unit)
