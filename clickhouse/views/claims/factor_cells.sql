-- Which spellings are alike in culture and in every factor? bins has the place of each of those six among the 37 columns of a regression,
-- whose factors are caravan_factors(); the first bin of the first four factors is for what is not known. With vary = 1 there are rows for the other counting
-- and polysemy rules too, and only each language's largest corpus. Parameters: score, rule, normalization, overlap_normalization, polysemy, vary.
WITH caravan_rule_in(s.lang, {rule:String}) AS given_rule, caravan_polysemy({polysemy:String}) AS given_polysemy, s.lang IN (SELECT lang FROM lexicons) AS has_lexicon
SELECT
    score, model, prompt_set, s.benchmark AS benchmark, c.corpus AS corpus, s.type AS type, s.lang AS lang, v.1 AS variant,
    [
        toUInt8(1 + is_reference),
        toUInt8(3 + (length(f.counts) >= v.2) * (caravan_bin(f.counts[v.2]) + 2)),
        toUInt8(12 + notEmpty(polysemous) * (polysemous[v.3] + 1)),
        toUInt8(15 + (length(o.counts) >= v.2) * (caravan_bin(o.counts[v.2]) + 2)),
        toUInt8(24 + indexOf([1, 2, 3, 4, 5, 7, 9, 13, 17], caravan_token_bin(n_tokens))),
        toUInt8(34 + least(countSubstrings(s.text, ' '), 3))] AS bins,
    groupArray(hits) AS cell_hits, groupArray(trials) AS cell_trials, groupArrayIf(s.text, variant = '') AS texts,
    min((empty(f.counts) OR f.corpus_complete) AND (empty(o.counts) OR o.corpus_complete)) AS complete
FROM spelling_totals(score = {score:String}) AS s
LEFT JOIN
(
    SELECT benchmark, lang, corpus FROM current_totals
    WHERE normalization = caravan_normalization({normalization:String}) AND documents > 0 AND (corpus, lang) IN (SELECT corpus, corpus_lang FROM current_events)
    ORDER BY bytes DESC, corpus
    LIMIT 1 BY benchmark, lang, if({vary:UInt8}, '', corpus)
) AS c ON c.benchmark = s.benchmark AND c.lang = s.lang
LEFT JOIN frequencies(normalization = {normalization:String}) AS f ON f.spelling_id = s.spelling_id AND f.corpus = c.corpus
LEFT JOIN overlaps(normalization = {overlap_normalization:String}) AS o ON o.spelling_id = s.spelling_id
LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
ARRAY JOIN arrayFilter(each -> each.1 = '' OR ({vary:UInt8} AND (each.2 != given_rule OR has_lexicon)), arrayConcat(
    [('', given_rule, given_polysemy)],
    arrayMap(i -> (concat('rule = ', ['word', 'clitic', 'substring'][i]), i, given_polysemy), arrayFilter(i -> i != given_rule, [1, 2, 3])),
    arrayMap(i -> (concat('polysemy = ', ['default', 'exact', 'any'][i]), given_rule, i), arrayFilter(i -> i != given_polysemy, [1, 2, 3])))) AS v
GROUP BY score, model, prompt_set, benchmark, corpus, type, lang, variant, bins
