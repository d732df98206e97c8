-- Does it hurt to be frequent in other languages that share the script (Figure 6)?
-- One row per model, prompt set, type, language, culture and bin, as in by_frequency, of the sum over the corpora that are listed.
-- Parameters: score, rule, normalization.
WITH
    scored AS (SELECT *, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key FROM spelling_scores WHERE score = caravan_score({score:String})),
    counts AS
    (
        SELECT count_key, corpora AS other_corpora, corpus_complete, caravan_bin(occurrences) AS bin
        FROM overlaps
        WHERE normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String})
    ),
    bins AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus_complete, type, lang, culture, bin, any(other_corpora) AS corpora,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM scored AS s
        INNER JOIN counts USING (count_key)
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, corpora, type, lang, culture, bin, caravan_bin_name(bin) AS frequency, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered
FROM bins
