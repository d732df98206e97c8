-- How do accuracy, F1 and CBS change with how often an entity occurs in a corpus of its language (Figures 3, 14 and 15)?
-- A row per model, prompt set, corpus, type, language, culture and bin. The bin is floor(log10(count)): -1 for a
-- count of zero, and 6 from a million up. Parameters: score, rule, normalization.
SELECT
    model, prompt_set, benchmark, corpus, type, lang, culture, bin, caravan_bin_name(bin) AS frequency,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, s.benchmark AS benchmark, corpus, type, s.lang AS lang, culture, corpus_complete,
        caravan_bin(counts[caravan_rule_in(s.lang, {rule:String})]) AS bin,
        caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM spelling_scores(score = {score:String}) AS s
    INNER JOIN frequencies(normalization = {normalization:String}) AS f USING (spelling_id)
    WHERE length(counts) >= caravan_rule_in(s.lang, {rule:String})
    GROUP BY model, prompt_set, benchmark, corpus, type, lang, culture, corpus_complete, bin
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
