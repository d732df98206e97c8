-- by_frequency, with the types that type_pools puts together as one, as the paper's Figure 3 has food with drink, and the names of both genders.
-- One row per model, prompt set, corpus, pool or type, language, culture and bin. A spelling that two types share is one cluster, unless the rule is of pairs.
-- A Cultural Bias Score still compares entities within their own type. Parameters: score, rule, normalization.
WITH
    -- Each type has up to 50 clusters of rivals, which must stay apart from those of the other types in its pool.
    pools AS
    (
        SELECT type, pool, arrayWithConstant(50 * (row_number() OVER (PARTITION BY pool ORDER BY type) - 1), 0.) AS earlier_rivals FROM type_pools FINAL
    ),
    pooled AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, if(pool = '', type, pool) AS pooled_type, lang, culture, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key,
            groupUniqArray(type) AS own_types, sum(s.entities) AS entities, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials,
            sumForEach(arrayConcat(if(empty(s.rival_trials), [], earlier_rivals), s.rival_hits)) AS rival_hits,
            sumForEach(arrayConcat(if(empty(s.rival_trials), [], earlier_rivals), s.rival_trials)) AS rival_trials
        FROM (SELECT * FROM spelling_scores WHERE score = caravan_score({score:String})) AS s
        LEFT JOIN pools USING (type)
        GROUP BY ALL
    ),
    counts AS
    (
        SELECT count_key, corpus, corpus_complete, caravan_bin(occurrences) AS bin
        FROM frequencies
        WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String})
    ),
    bins AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, pooled_type, lang, culture, bin, arraySort(groupUniqArrayArray(own_types)) AS types,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_with_rivals(hits, trials, rival_hits, rival_trials) AS sample
        FROM pooled AS s
        INNER JOIN counts USING (count_key)
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, corpus, pooled_type AS type, lang, culture, bin, caravan_bin_name(bin) AS frequency, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered, types
FROM bins
