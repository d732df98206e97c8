-- Which part of a gap does each factor account for, and how much remains, with what interval?
-- trimmed is the part without the three spellings, influential, that do most to make it. Parameters: as factor_cells.
SELECT
    score, model, prompt_set, benchmark, corpus, type, lang, variant, ['frequency', 'polysemy', 'overlap', 'tokens', 'words', 'remainder'][f] AS factor,
    gap, corpus_complete, spellings, reference_spellings, df, 100 * any(common[f]) AS in_common, f < 6 AND NOT caravan_separable(in_common / 100) AS confounded,
    if(confounded OR df < 10, NULL, 100 * any(size)) AS part,
    100 * caravan_t(df) * sqrt(sum(caravan_squares(cell_hits * of_hit + cell_trials * of_trial AS moves)) * (spellings + reference_spellings) / df) AS margin,
    part - margin AS low, part + margin AS high,
    arraySlice(arrayPartialSort(3, groupArrayArray(arrayZip(arraySlice(moves, 1, length(texts)) * -sign(size), texts))), 1, 3) AS strongest,
    part + 100 * sign(part) * arraySum(strongest.1) AS trimmed, strongest.2 AS influential
FROM factor_moves(score = {score:String}, rule = {rule:String}, normalization = {normalization:String},
    overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = {vary:UInt8})
ARRAY JOIN [1, 2, 3, 4, 5, 6] AS f, sizes AS size, by_hit AS of_hit, by_trial AS of_trial
WHERE f = 6 OR known[f]
GROUP BY score, model, prompt_set, benchmark, corpus, type, lang, variant, f, gap, corpus_complete, spellings, reference_spellings, df
