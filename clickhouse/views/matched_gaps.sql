-- How much of the gap is left when the cultures are alike in frequency, polysemy, script overlap and token count, singly and together?
-- A row per model, prompt set, corpus, type, language and matched_on: 'nothing', a factor that has data, or 'all' of those, which factors lists.
-- Strata are bins of the factors. Those with 5 spellings on each side take part, and in each the reference culture is reweighted to the other's prompts.
-- So the gap is among the matched entities, which are share_matched percent of the prompts. It is an association, not an effect.
-- reference_effective_n is the number of spellings that would be as precise without weights. The zero shares are the
-- percentages of matched prompts whose entity never occurs in the corpus: matching cannot tell those apart.
-- Parameters: score (of QA or NER), rule, normalization, overlap_normalization, polysemy.
WITH
    caravan_score({score:String}) AS score_number, caravan_rule({rule:String}) AS rule_number,
    ['frequency', 'polysemy', 'overlap', 'tokens'] AS names
SELECT
    model, prompt_set, benchmark, corpus, type, lang, matched_on, arrayFilter((name, i) -> bitTest(used, i), names, [0, 1, 2, 3]) AS factors,
    strata, toUInt64(a[7]) AS n, toUInt64(a[1]) AS spellings, 100 * a[7] / nullIf(all_n, 0) AS share_matched, a[3] * a[3] / nullIf(a[6], 0) AS effective_n,
    toUInt64(b[7]) AS reference_n, toUInt64(b[1]) AS reference_spellings, s[6] * s[6] / nullIf(s[7], 0) AS reference_effective_n,
    (caravan_matched(s) AS d)[1] AS gap, d[2] AS gap_low, d[3] AS gap_high,
    if(corpus = '', NULL, 100 * a_zeros / nullIf(a[7], 0)) AS zero_share,
    if(corpus = '', NULL, 100 * b_zeros / nullIf(a[7], 0)) AS reference_zero_share,
    caravan_thin(least(a[1], ifNull(reference_effective_n, 0))) AS thin, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, corpus, type, lang, matched_on, used, countIf(kept) AS strata, sum(x[7]) AS all_n, min(whole) AS corpus_complete,
        sumForEachIf(x, kept) AS a, sumForEachIf(y, kept) AS b, sumForEachIf(caravan_stratum(x, y), kept) AS s,
        sumIf(x_zeros, kept) AS a_zeros, sumIf(y_zeros * x[7] / y[7], kept) AS b_zeros
    FROM
    (
        SELECT
            model, prompt_set, corpus, type, lang, matched_on, bitAnd(wanted, known) AS used, min(complete) AS whole,
            -- A factor has a byte of the stratum, which is 0 for a spelling that lacks it.
            bitAnd(cell, bitTest(used, 0) * 0xFF + bitTest(used, 1) * 0xFF00 + bitTest(used, 2) * 0xFF0000 + bitTest(used, 3) * 0xFF000000) AS stratum,
            sumForEachIf(m, NOT is_reference) AS x, sumForEachIf(m, is_reference) AS y,
            sumIf(m[7], bitAnd(cell, 0xFF) = 1 AND NOT is_reference) AS x_zeros, sumIf(m[7], bitAnd(cell, 0xFF) = 1 AND is_reference) AS y_zeros,
            min(bitAnd(used, has) = used) AND if(used = 0, x[1] > 0 AND y[1] > 0, caravan_supported(x, y)) AS kept
        FROM
        (
            SELECT
                model, prompt_set, corpus, type, lang, is_reference, min(corpus_complete) AS complete,
                toUInt32(notEmpty(counts) * (caravan_bin(counts[rule_number]) + 2)
                    + notEmpty(polysemous) * (polysemous[caravan_polysemy({polysemy:String})] + 1) * 0x100
                    + notEmpty(overlap_counts) * (caravan_bin(overlap_counts[rule_number]) + 2) * 0x10000
                    + caravan_token_bin(n_tokens) * 0x1000000) AS cell,
                toUInt8(notEmpty(counts) + 2 * notEmpty(polysemous) + 4 * notEmpty(overlap_counts) + 8 * (n_tokens > 0)) AS has,
                groupBitOr(has) OVER (PARTITION BY model, prompt_set, corpus, type, lang) AS known,
                caravan_moments(multiIf(score_number = 2, hits_2, score_number = 3, hits_3, hits_1), trials, n) AS m
            FROM spelling_traits(task = caravan_task({score:String}), normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String})
            GROUP BY model, prompt_set, corpus, type, lang, is_reference, cell, has
        )
        ARRAY JOIN ['nothing', 'frequency', 'polysemy', 'overlap', 'tokens', 'all'] AS matched_on, [0, 1, 2, 4, 8, 15] AS wanted
        WHERE wanted = 0 OR used != 0
        GROUP BY model, prompt_set, corpus, type, lang, matched_on, used, stratum
    )
    GROUP BY model, prompt_set, corpus, type, lang, matched_on, used
) AS cells
INNER JOIN (SELECT model, prompt_set, benchmark, unanswered FROM probes) AS sets USING (model, prompt_set)
