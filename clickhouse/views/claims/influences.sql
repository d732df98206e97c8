-- How far does each entity move an estimate? A row per culture, or for a CBS one for both. The estimate is own_share, less base_share if there is a base.
-- Most arrays have an element per entity. Entities are one cluster if they share a spelling on either side, and the lowest bit of its key is their culture.
-- by_cell is the clusters' moves, added up the other way. tied is the share of a CBS's
-- comparisons that are ties, less the base's. Parameters: score, against, baseline.
WITH
    length(layout) AS width, caravan_rows(t, width) AS trial_rows, caravan_rows(m, width) AS move_rows,
    arrayMap((id, culture) -> bitShiftLeft(id, 1) + culture, if(is_respelt, caravan_least_by(caravan_least_by(
        arraySlice(spellings, 1, length(base_spellings)), base_spellings), arraySlice(spellings, 1, length(base_spellings))), spellings), cultures) AS cluster_keys,
    arrayReduce('sumMap', [cluster_keys], [sizes / own_trials], [arrayMap(row -> arraySum(row), move_rows)]) AS merged
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, adds, base_unanswered, own_share, base_share, own_trials, tied, paraphrases, texts, cultures,
    base_spellings, width AS cells, h, h0, t0,
    arrayFilter(cell -> cell % 256 = 1, layout) AS context_ids, arrayCount(x -> x > 0, caravan_by_context(arrayReduce('sumForEach', trial_rows), paraphrases)) AS contexts,
    arrayMap(x -> x / (1 + is_cbs), arrayReduce('sumForEach', move_rows)) AS by_cell, arrayMap(row -> arraySum(row), trial_rows) AS sizes,
    if(is_cbs, sizes, arrayMap(row -> toFloat64(length(row) - countEqual(row, 0.)), trial_rows)) AS asked, cluster_keys AS keys,
    merged.1 AS clusters, merged.2 AS cluster_weights, merged.3 AS cluster_moves,
    -- Entities with one spelling get the same replies, so k of them count k squared times: 1 + 3 + 5 and so on.
    arrayMap((own, other) -> toFloat64(own + other - 1), arrayEnumerateUniq(spellings), arrayEnumerateUniq(if(is_respelt, base_spellings, spellings))) AS repeats,
    arrayMap(row -> caravan_squares(row), if(paraphrases = 1, move_rows, caravan_rows(caravan_by_context(m, paraphrases), intDiv(width, paraphrases)))) AS context_squares,
    arrayResize(arrayMap(row -> caravan_squares(caravan_by_paraphrase(row, paraphrases)), caravan_rows(arraySlice(m, 1, (paraphrases > 1) * length(m)), width)), length(sizes)) AS paraphrase_squares
FROM
(
    SELECT
        score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_cbs OR is_reference AS adds, max(base_unanswered) AS base_unanswered,
        any(cells) AS layout, layout[-1] % 256 AS paraphrases,
        groupArray(is_reference) AS cultures, groupArray(spelling_id) AS spellings, against IN ('language', 'untreated') AS is_respelt,
        groupArrayIf(base_spelling, against IN ('language', 'untreated')) AS base_spellings, groupArray(text) AS texts,
        caravan_all_hits(hits, trials, is_reference, is_cbs) AS h, caravan_all_trials(trials, is_reference, is_cbs) AS t,
        caravan_all_hits(base_hits, base_trials, is_reference, is_cbs) AS h0, caravan_all_trials(base_trials, is_reference, is_cbs) AS t0,
        arraySum(t) / (1 + is_cbs) AS own_trials, arraySum(h) / arraySum(t) AS own_share, ifNotFinite(arraySum(h0) / arraySum(t0), 0.) AS base_share,
        (caravan_ties(hits, trials, is_reference, is_cbs) - caravan_ties(base_hits, base_trials, is_reference, is_cbs)) / own_trials AS tied,
        (h - t * own_share) / own_trials - arrayResize((h0 - t0 * base_share) / (arraySum(t0) / (1 + is_cbs)), length(h)) AS m
    FROM paired_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String})
    GROUP BY score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, adds
)
WHERE own_trials > 0
