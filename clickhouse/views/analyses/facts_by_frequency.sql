-- Does a model know a fact better the more often a corpus has it? This is by_frequency over all types together, since a relation alone has few facts.
-- One row per model, prompt set, corpus, language, culture and bin. A spelling that several types have in a bin is one cluster.
-- Types differ in their number of choices, and bins in their types. So each bin has its own chance, which is that of its types, weighted by their prompts there.
-- Parameters: score (not a CBS), rule, normalization.
WITH
    scored AS
    (
        SELECT *, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key
        FROM spelling_scores
        WHERE score = caravan_score({score:String}) AND NOT caravan_is_cbs(score)
    ),
    counts AS
    (
        SELECT count_key, corpus, corpus_complete, caravan_bin(occurrences) AS bin
        FROM frequencies
        WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String})
    ),
    -- guess_scores has a reference culture's chance in the row of each group.
    chances AS
    (
        SELECT model, prompt_set, type, lang, own_culture AS culture, any(own_chance) AS type_chance
        FROM (SELECT * FROM guess_scores WHERE culture != '' AND score = caravan_score({score:String})) AS guesses
        INNER JOIN (SELECT model, prompt_set, reference_culture FROM runs) AS asked USING (model, prompt_set)
        ARRAY JOIN [toString(guesses.culture), reference_culture] AS own_culture, [chance, reference_chance] AS own_chance
        GROUP BY model, prompt_set, type, lang, own_culture
    ),
    spellings AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, lang, culture, bin, spelling_id,
            sum(s.entities) AS entities, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials, sum(type_chance * s.trials) AS chance_hits
        FROM scored AS s
        INNER JOIN counts USING (count_key)
        LEFT JOIN chances USING (model, prompt_set, type, lang, culture)
        GROUP BY ALL
    ),
    bins AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, corpus_complete, lang, culture, bin,
            sum(s.entities) AS entities, count() AS spellings, sum(s.n) AS n, caravan_sample_of(hits, trials) AS sample, sum(chance_hits) / sum(trials) AS chance
        FROM spellings AS s
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, corpus, lang, culture, bin, caravan_bin_name(bin) AS frequency, entities, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, chance, caravan_thin(spellings) AS thin,
    corpus_complete, unanswered
FROM bins
