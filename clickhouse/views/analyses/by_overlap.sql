-- Does it hurt to be frequent in other languages that share the script (Figure 6)?
-- As by_frequency, on the sum of the corpora that are listed. Parameters: score, rule, normalization.
SELECT
    model, prompt_set, benchmark, corpora, type, lang, culture, bin, caravan_bin_name(bin) AS frequency,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, s.benchmark AS benchmark, any(o.corpora) AS corpora, type, s.lang AS lang, culture, corpus_complete,
        caravan_bin(counts[caravan_rule_in(s.lang, {rule:String})]) AS bin,
        caravan_cell(entities, n, hits, trials, rival_hits, rival_trials) AS cell
    FROM spelling_scores(score = {score:String}) AS s
    INNER JOIN overlaps(normalization = {normalization:String}) AS o USING (spelling_id)
    WHERE length(counts) >= caravan_rule_in(s.lang, {rule:String})
    GROUP BY model, prompt_set, benchmark, type, lang, culture, corpus_complete, bin
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
