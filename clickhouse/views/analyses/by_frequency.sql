-- How does a score change with how often an entity occurs in a corpus of its language (Figures 3, 14 and 15)?
-- One row per model, prompt set, corpus, type, language, culture and bin. The bin is floor(log10(count)): -1 for a count of zero, and 6 from a million up.
-- Parameters: score, rule, normalization.
WITH
    scored AS (SELECT *, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key FROM spelling_scores WHERE score = caravan_score({score:String})),
    counts AS
    (
        SELECT count_key, corpus, corpus_complete, caravan_bin(occurrences) AS bin
        FROM frequencies
        WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String})
    ),
    bins AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, type, lang, culture, bin,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM scored AS s
        INNER JOIN counts USING (count_key)
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, corpus, type, lang, culture, bin, caravan_bin_name(bin) AS frequency, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered
FROM bins
