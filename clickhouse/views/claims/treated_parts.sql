-- What does each treatment do to each culture's score? A CBS has one row, for both. The columns are those of treatment_effects. Parameter: score, as named_scores takes it.
WITH
    arraySlice(arraySort((mover, way) -> (-way * mover.1, mover.3), movers, arrayWithConstant(length(movers), sign(estimate))), 1, 3) AS strongest,
    arrayMap(margin -> caravan_widened(margin, clusters - 1,
        arrayMap((moves, noise, size) -> 1e4 * greatest(0., caravan_squares(moves) - noise) * caravan_unbiased(size), [by_context, by_paraphrase], [context_noise, paraphrase_noise], [contexts, paraphrases]),
        [contexts - 1, paraphrases - 1]), [assumeNotNull(c.high - estimate)])[1] AS wide
SELECT
    score, model, treatment, c.prompt_set AS prompt_set, untreated_set, benchmark, type, lang, toUInt8(adds AND NOT is_cbs) AS is_reference,
    entities, spellings, n, contexts, base_value AS untreated, own_value AS treated, estimate AS effect, greatest(-100, c.low) AS low, least(100, c.high) AS high,
    if(greatest(contexts, paraphrases) >= 5, greatest(-100, estimate - wide), NULL) AS crossed_low, if(greatest(contexts, paraphrases) >= 5, least(100, estimate + wide), NULL) AS crossed_high,
    clusters - 1 AS df, estimate - 100 * arraySum(strongest.1) / greatest(1e-9, 1 - arraySum(strongest.2)) AS trimmed, strongest.3 AS influential, base_unanswered
FROM contrast_parts(score = {score:String}, against = 'untreated', baseline = '') AS c
INNER JOIN treated_sets AS sets ON sets.prompt_set = c.prompt_set
