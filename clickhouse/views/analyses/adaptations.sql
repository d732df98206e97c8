-- Does a model adapt to a cultural cue at all? difference is its CBS in the contexts that call for the culture, less that in the neutral ones, for the same
-- entities. Below zero, the cue moves it towards the culture. The two have different sentences, so read the crossed interval, which takes both as samples.
-- A row per model, prompt set, type, language and aggregate. trimmed is the difference without the three spellings, influential, that do most to make it.
WITH
    arrayReduce('sumMap', [g.all_moves.1, n.all_moves.1], [g.all_moves.2, -1 * n.all_moves.2]) AS paired,
    arrayMap(side -> arrayFilter((move, key) -> key % 2 = side, paired.2, paired.1), [0, 1]) AS moves,
    toFloat64(arrayMin(arrayMap(side -> length(side), moves))) AS fewest,
    caravan_margin(arraySum(side -> caravan_squares(side) * caravan_unbiased(length(side)), moves), fewest) AS margin,
    caravan_widened(margin, df,
        arrayMap((by_context, noise, size) -> 1e4 * greatest(0., caravan_squares(by_context) - noise) * caravan_unbiased(size),
            [g.by_context, n.by_context], [g.context_noise, n.context_noise], [g.contexts, n.contexts]),
        [g.contexts - 1, n.contexts - 1]) AS wide,
    arraySlice(arraySort(arrayZip(paired.2 * -sign(difference), paired.1)), 1, 3) AS strongest
SELECT
    g.model AS model, g.prompt_set AS prompt_set, n.prompt_set AS neutral_set, g.benchmark AS benchmark, g.type AS type, g.lang AS lang, g.score AS score,
    substring(caravan_score(g.score), 5) AS aggregate, g.own_value AS cbs, n.own_value AS neutral_cbs, cbs - neutral_cbs AS difference,
    greatest(-100, difference - margin) AS low, least(100, difference + margin) AS high, least(g.contexts, n.contexts) AS contexts,
    if(least(g.contexts, n.contexts) >= 5, greatest(-100, difference - wide), NULL) AS crossed_low,
    if(least(g.contexts, n.contexts) >= 5, least(100, difference + wide), NULL) AS crossed_high,
    fewest - 1 AS df, difference + 100 * sign(difference) * arraySum(strongest.1) AS trimmed,
    arrayMap(one -> (g.all_texts.2)[indexOf(g.all_texts.1, one.2)], strongest) AS influential, caravan_thin(fewest) AS thin, unanswered AS neutral_unanswered
FROM
(
    SELECT main.prompt_set AS main_set, c.prompt_set AS control_set
    FROM (SELECT * FROM control_sets WHERE prompt_set NOT IN (SELECT prompt_set FROM reworded_sets)) AS c
    INNER JOIN (SELECT *, CAST(task AS String) AS control_of FROM prompt_set_rows FINAL) AS main USING (control_of, benchmark, version, selection, seed)
) AS sets
INNER JOIN contrast_parts(score = '*.cbs', against = 'nothing', baseline = '') AS g ON g.prompt_set = main_set
INNER JOIN contrast_parts(score = '*.cbs', against = 'nothing', baseline = '') AS n
    ON n.prompt_set = control_set AND n.model = g.model AND n.type = g.type AND n.lang = g.lang AND caravan_score(n.score) = caravan_score(g.score)
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS control ON control.model = n.model AND control.prompt_set = n.prompt_set
