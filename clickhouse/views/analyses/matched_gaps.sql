-- How much of the gap is left when the cultures are alike in frequency, polysemy, script overlap and token count, singly and together?
-- A row per model, prompt set, corpus, type, language and matched_on: 'nothing', a factor that has data, or 'all' of those, which factors lists.
-- Strata are bins of the factors. Those with 5 spellings on each side take part, and in each the reference culture is reweighted to the other's prompts.
-- So the gap is among the matched entities, which are share_matched percent of the prompts. It is an association, not an effect.
-- reference_effective_n is the number of spellings that would be as precise without weights. The zero shares are the
-- percentages of matched prompts whose entity never occurs in the corpus: matching cannot tell those apart.
-- Parameters: score (not a CBS), rule, normalization, overlap_normalization, polysemy.
WITH
    (SELECT place FROM chosen_score(score = {score:String})) AS chosen, caravan_rule_in(lang, {rule:String}) AS rule_number,
    ['frequency', 'polysemy', 'overlap', 'tokens'] AS names
SELECT
    model, prompt_set, benchmark, corpus, type, lang, matched_on, arrayFilter((name, i) -> bitTest(used, i), names, [0, 1, 2, 3]) AS factors,
    strata, toUInt64(all_ours.prompts) AS n, toUInt64(all_ours.spellings) AS spellings, 100 * n / nullIf(all_n, 0) AS share_matched,
    if(strata = 0, NULL, caravan_clusters(all_ours)) AS effective_n,
    toUInt64(all_theirs.prompts) AS reference_n, toUInt64(all_theirs.spellings) AS reference_spellings,
    if(strata = 0, NULL, caravan_clusters(reweighted)) AS reference_effective_n,
    (caravan_matched(unweighted, reweighted, spread) AS matched).value AS gap, matched.low AS gap_low, matched.high AS gap_high,
    if(corpus = '', NULL, 100 * all_our_zeros / nullIf(n, 0)) AS zero_share,
    if(corpus = '', NULL, 100 * all_their_zeros / nullIf(n, 0)) AS reference_zero_share,
    caravan_thin(least(all_ours.spellings, ifNull(reference_effective_n, 0))) AS thin, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, corpus, type, lang, matched_on, used, countIf(kept) AS strata, sum(ours.prompts) AS all_n, min(whole) AS corpus_complete,
        caravan_pooled(ours, kept) AS all_ours, caravan_pooled(theirs, kept) AS all_theirs, caravan_gap_spread(ours, theirs, kept) AS spread,
        caravan_weighted(ours, 1, kept) AS unweighted, caravan_weighted(theirs, ours.prompts / theirs.prompts, kept) AS reweighted,
        sumIf(our_zeros, kept) AS all_our_zeros, sumIf(their_zeros * ours.prompts / theirs.prompts, kept) AS all_their_zeros
    FROM
    (
        SELECT
            model, prompt_set, corpus, type, lang, matched_on, bitAnd(wanted, known) AS used, min(complete) AS whole,
            -- A factor has a byte of the stratum, which is 0 for a spelling that lacks it.
            bitAnd(cell, bitTest(used, 0) * 0xFF + bitTest(used, 1) * 0xFF00 + bitTest(used, 2) * 0xFF0000 + bitTest(used, 3) * 0xFF000000) AS stratum,
            caravan_pooled(m, NOT is_reference) AS ours, caravan_pooled(m, is_reference) AS theirs,
            sumIf(m.prompts, bitAnd(cell, 0xFF) = 1 AND NOT is_reference) AS our_zeros, sumIf(m.prompts, bitAnd(cell, 0xFF) = 1 AND is_reference) AS their_zeros,
            min(bitAnd(used, has) = used) AND if(used = 0, ours.spellings > 0 AND theirs.spellings > 0, caravan_supported(ours, theirs)) AS kept
        FROM
        (
            SELECT
                model, prompt_set, corpus, type, lang, is_reference, min(corpus_complete) AS complete,
                toUInt32((length(counts) >= rule_number) * (caravan_bin(counts[rule_number]) + 2)
                    + notEmpty(polysemous) * (polysemous[caravan_polysemy({polysemy:String})] + 1) * 0x100
                    + (length(overlap_counts) >= rule_number) * (caravan_bin(overlap_counts[rule_number]) + 2) * 0x10000
                    + caravan_token_bin(n_tokens) * 0x1000000) AS cell,
                toUInt8((length(counts) >= rule_number) + 2 * notEmpty(polysemous) + 4 * (length(overlap_counts) >= rule_number) + 8 * (n_tokens > 0)) AS has,
                groupBitOr(has) OVER (PARTITION BY model, prompt_set, corpus, type, lang) AS known,
                caravan_moments(hits[chosen], trials[chosen], asked[chosen]) AS m
            FROM traits(task = caravan_task({score:String}), normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String})
            WHERE asked[chosen] > 0
            GROUP BY model, prompt_set, corpus, type, lang, is_reference, cell, has
        )
        ARRAY JOIN ['nothing', 'frequency', 'polysemy', 'overlap', 'tokens', 'all'] AS matched_on, [0, 1, 2, 4, 8, 15] AS wanted
        WHERE wanted = 0 OR used != 0
        GROUP BY model, prompt_set, corpus, type, lang, matched_on, used, stratum
    )
    GROUP BY model, prompt_set, corpus, type, lang, matched_on, used
) AS cells
INNER JOIN (SELECT model, prompt_set, benchmark, unanswered FROM probes) AS sets USING (model, prompt_set)
