-- How much of the gap is left when the two sides are alike in frequency, polysemy, script overlap, token count and the benchmark's own factors, singly and together?
-- One row per model, prompt set, corpus, type, language, culture and matched_on: 'nothing', a factor that has data, or 'all' of those, which factors lists.
-- Strata are bins of the factors. Those with 5 spellings on each side take part, and in each the reference is reweighted to the culture's prompts.
-- So the gap is among the matched entities, which are share_matched percent of the prompts. It is an association, not an effect.
-- reference_effective_n is the number of spellings that would be as precise without weights. The zero shares are the percentages
-- of matched prompts whose entity never occurs in the corpus: matching cannot tell those apart.
-- Parameters: score (not a CBS), rule, normalization, overlap_normalization, polysemy.
WITH
    binned AS
    (
        SELECT
            model, prompt_set, type, lang, culture, corpus, frequency, polysemy, overlap, tokens, column_names, column_levels,
            min(is_complete) AS complete,
            count() AS spellings, sum(s.n) AS n, sum(s.hits) AS hits, sum(s.trials) AS trials,
            sum(s.hits * s.hits) AS hits_squared, sum(s.hits * s.trials) AS hits_by_trials, sum(s.trials * s.trials) AS trials_squared
        FROM spelling_factors(
            score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
            overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}) AS s
        GROUP BY ALL
    ),
    with_known_factors AS
    (
        SELECT
            *, ['frequency', 'polysemy', 'overlap', 'tokens'] AS usual_factors,
            caravan_bins(frequency, polysemy, overlap, tokens, column_names, column_levels) AS bins,
            groupUniqArrayArray(mapKeys(mapFilter((factor, bin) -> bin IS NOT NULL, bins))) OVER (PARTITION BY model, prompt_set, corpus, type, lang) AS known
        FROM binned
    ),
    sides AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, type, lang, group, caravan_side(culture, group, reference_culture) AS side, matched_on,
            arraySort(
                factor -> (NOT has(usual_factors, factor), indexOf(usual_factors, factor), factor),
                arrayFilter(factor -> matched_on = 'all' OR matched_on = factor, known)) AS factors,
            arrayMap(factor -> bins[factor], factors) AS stratum,
            min(b.complete) AS complete, sum(b.spellings) AS spellings, sum(b.n) AS n, sumIf(b.n, ifNull(frequency = -1, 0)) AS never_seen,
            sum(b.hits) AS hits, sum(b.trials) AS trials, sum(b.trials_squared) AS trials_squared,
            caravan_variance(hits, trials, sum(hits_squared), sum(hits_by_trials), trials_squared) AS variance
        FROM with_known_factors AS b
        INNER JOIN (SELECT model, prompt_set, benchmark, unanswered, arrayJoin(groups) AS group, reference_culture FROM runs) AS compared USING (model, prompt_set)
        ARRAY JOIN arrayConcat(['nothing', 'all'], known) AS matched_on
        WHERE side != '' AND (matched_on = 'nothing' OR notEmpty(factors))
        GROUP BY model, prompt_set, benchmark, unanswered, corpus, type, lang, group, side, matched_on, factors, stratum
    ),
    weighted AS
    (
        SELECT
            *, count() OVER in_stratum = 2 AND min(spellings) OVER in_stratum >= if(matched_on = 'nothing', 1, 5) AND NOT has(stratum, NULL) AS takes_part,
            takes_part AND side = 'group' AS is_ours, takes_part AND side = 'reference' AS is_theirs,
            sumIf(n, side = 'group') OVER in_stratum / n AS weight,
            sum(if(side = 'reference', 1, -1) * hits / trials) OVER in_stratum AS stratum_gap
        FROM sides
        WINDOW in_stratum AS (PARTITION BY model, prompt_set, corpus, type, lang, group, matched_on, toString(stratum))
    ),
    matched AS
    (
        SELECT
            model, prompt_set, benchmark, unanswered, corpus, type, lang, group, matched_on, factors, min(complete) AS corpus_complete, countIf(is_ours) AS strata,
            sumIf(w.n, side = 'group') AS all_n, sumIf(w.n, is_ours) AS n, sumIf(w.spellings, is_ours) AS spellings,
            sumIf(w.n, is_theirs) AS reference_n, sumIf(w.spellings, is_theirs) AS reference_spellings,
            sumIf(never_seen, is_ours) AS our_zeros, sumIf(weight * never_seen, is_theirs) AS their_zeros,
            sumIf(trials, is_ours) AS our_trials, sumIf(weight * trials, is_theirs) AS their_trials,
            sumIf(hits, is_ours) / our_trials AS our_share, sumIf(weight * hits, is_theirs) / their_trials AS their_share,
            -- The strata's own gaps differ, and another sample would weigh them otherwise. That spread is added to the variance within them.
            sumIf(trials_squared * pow(stratum_gap, 2), is_ours) - 2 * (their_share - our_share) * sumIf(trials_squared * stratum_gap, is_ours)
                + pow(their_share - our_share, 2) * sumIf(trials_squared, is_ours) AS spread,
            caravan_sample(
                our_share, (sumIf(variance * pow(trials, 2), is_ours) + greatest(0., spread)) / pow(our_trials, 2),
                pow(our_trials, 2) / sumIf(trials_squared, is_ours), our_trials) AS ours,
            caravan_sample(
                their_share, sumIf(variance * pow(weight * trials, 2), is_theirs) / pow(their_trials, 2),
                pow(their_trials, 2) / sumIf(pow(weight, 2) * trials_squared, is_theirs), pow(their_trials, 2) / sumIf(pow(weight, 2) * trials, is_theirs)) AS theirs
        FROM weighted AS w
        GROUP BY model, prompt_set, benchmark, unanswered, corpus, type, lang, group, matched_on, factors
    )
SELECT
    model, prompt_set, benchmark, corpus, type, lang, matched_on, factors, strata, n, spellings, 100 * n / nullIf(all_n, 0) AS share_matched,
    if(strata = 0, NULL, ours.clusters) AS effective_n, reference_n, reference_spellings, if(strata = 0, NULL, theirs.clusters) AS reference_effective_n,
    caravan_value(theirs) - caravan_value(ours) AS gap, gap - caravan_reach(theirs, ours) AS gap_low, gap + caravan_reach(ours, theirs) AS gap_high,
    if(corpus = '', NULL, 100 * our_zeros / nullIf(n, 0)) AS zero_share, if(corpus = '', NULL, 100 * their_zeros / nullIf(n, 0)) AS reference_zero_share,
    caravan_thin(least(toFloat64(spellings), ifNull(reference_effective_n, 0))) AS thin, corpus_complete, unanswered, group AS culture
FROM matched
