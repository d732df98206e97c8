-- Which part of a gap does each factor account for, and how much remains (Gelbach's decomposition)? A part is the factor's coefficients times its shift.
-- A spelling moves it in two ways, through the coefficients and through the shift, and its interval allows for both.
-- trimmed is the part without the three spellings, influential, that do most to make it. Parameters: as factor_cells.
SELECT
    score, model, prompt_set, benchmark, corpus, type, lang, variant, ['frequency', 'polysemy', 'overlap', 'tokens', 'words', 'remainder'][f] AS factor,
    any(whole) AS gap, 100 * any(overlaps[f]) AS in_common, any(is_apart) AS confounded,
    any(own_spellings) AS spellings, any(other_spellings) AS reference_spellings, toFloat64(spellings + reference_spellings) - any(columns) AS df,
    if(confounded OR df < 10, NULL, 100 * any(size)) AS part,
    100 * caravan_t(df) * sqrt(sum(caravan_squares(moves)) * (spellings + reference_spellings) / df) AS margin, part - margin AS low, part + margin AS high,
    arraySlice(arrayPartialSort(mover -> mover.1, 3, groupArrayArray(arrayZip(arrayMap(x -> -x * way, arraySlice(moves, 1, length(texts))), texts))), 1, 3) AS strongest,
    part + 100 * sign(part) * arraySum(strongest.1) AS trimmed, strongest.2 AS influential, min(complete) AS corpus_complete
FROM
(
    SELECT
        *, f, size, sign(size) AS way, f < 6 AND NOT caravan_separable(overlaps[f]) AS is_apart,
        arrayMap((h, t) -> h * of_hit + t * of_trial, cell_hits, cell_trials) AS moves
    FROM
    (
        SELECT
            score, model, prompt_set, benchmark, corpus, type, lang, variant, corpus_complete AS complete, spellings AS own_spellings, reference_spellings AS other_spellings,
            unknowns AS columns, whole, sizes, common AS overlaps, known, cell_hits, cell_trials, texts,
            if(bins[1] = 2, 1 / their_trials, -1 / our_trials) AS pull,
            arrayMap(i -> fits[1][i], bins) AS terms, arraySum(terms) AS fitted,
            arrayMap(fit -> fit[bins[1]] + fit[bins[2]] + fit[bins[3]] + fit[bins[4]] + fit[bins[5]] + fit[bins[6]], arrayPopFront(fits)) AS per_hit,
            arrayMap((leverage, term, mean) -> pull * (term - mean) - leverage * fitted, per_hit, arrayPopFront(terms), means[bins[1]]) AS per_trial,
            arrayPushBack(per_hit, pull - arraySum(per_hit)) AS by_hit, arrayPushBack(per_trial, -pull * shares[bins[1]] - arraySum(per_trial)) AS by_trial
        FROM
        (
            SELECT
                *, 100 * (shares[2] - shares[1]) AS whole,
                [caravan_by_factor(arrayMap((b, x) -> b * x, fits[1], ours)), caravan_by_factor(arrayMap((b, x) -> b * x, fits[1], theirs))] AS means,
                arrayMap((x, y) -> y - x, means[1], means[2]) AS parts, arrayPushBack(parts, whole / 100 - arraySum(parts)) AS sizes
            FROM factor_fits(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
                overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
        )
        ARRAY JOIN all_bins AS bins, all_hits AS cell_hits, all_trials AS cell_trials, all_texts AS texts
    )
    ARRAY JOIN [1, 2, 3, 4, 5, 6] AS f, sizes AS size, by_hit AS of_hit, by_trial AS of_trial
    WHERE f = 6 OR known[f]
)
GROUP BY score, model, prompt_set, benchmark, corpus, type, lang, variant, f
