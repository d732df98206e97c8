-- How do accuracy, F1 and CBS change with how often an entity occurs in a corpus of its language (Figures 3, 14 and 15)?
-- A row per model, prompt set, corpus, type, language, culture and bin. The bin is floor(log10(count)): -1 for a
-- count of zero, and 6 from a million up. Parameters: score, rule, normalization.
SELECT
    model, prompt_set, benchmark, corpus, type, lang, culture, bin, caravan_bin_name(bin) AS frequency,
    entities, toUInt64(m[1]) AS spellings, toUInt64(m[7]) AS n, (caravan_two_sample(m, r) AS e)[1] AS value, e[2] AS low, e[3] AS high,
    caravan_thin(m[1]) AS thin, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, s.benchmark AS benchmark, corpus, type, s.lang AS lang, culture, corpus_complete,
        caravan_bin(counts[caravan_rule({rule:String})]) AS bin, sum(s.entities) AS entities,
        caravan_moments(hits, trials, n) AS m, caravan_array_moments(sumForEach(rival_hits), sumForEach(rival_trials)) AS r
    FROM spelling_scores(score = {score:String}) AS s
    INNER JOIN frequencies(normalization = {normalization:String}) AS f USING (spelling_id)
    GROUP BY model, prompt_set, benchmark, corpus, type, lang, culture, corpus_complete, bin
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
