-- What did each entity score on the prompts that both sides of a comparison answered, in whichever sets? base is the language or model that
-- it is set against. Against nothing, that is '' and its arrays are empty. Parameters: score, against, baseline.
WITH
    base = '' OR (all_cells = cells AND arrayMin(own.trials) > 0) AS is_whole,
    arrayMap((cell, asked) -> (asked > 0) * indexOf(all_cells, cell), if(is_whole, [], cells), if(is_whole, [], own.trials)) AS places
SELECT
    score, is_cbs, against, base, model, prompt_set, benchmark, type, lang, is_reference, text, spelling_id, base_spelling, cells, base_unanswered,
    if(is_whole, own.hits, caravan_kept(own.hits, places)) AS hits, if(is_whole, own.trials, caravan_kept(own.trials, places)) AS trials,
    if(is_whole, all_hits, arrayMap(i -> all_hits[i], places)) AS base_hits, if(is_whole, all_trials, arrayMap(i -> all_trials[i], places)) AS base_trials
FROM opposed_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String}, of_base = 0) AS own
LEFT ANY JOIN
(
    SELECT
        partner, any(if(against = 'language', lang, model)) AS base, any(spelling_id) AS base_spelling, min(unanswered) AS base_unanswered,
        groupArrayArray(arrayMap((cell, asked) -> cell * (asked > 0), cells, trials)) AS all_cells, groupArrayArray(hits) AS all_hits, groupArrayArray(trials) AS all_trials
    FROM opposed_outcomes(score = {score:String}, against = {against:String}, baseline = {baseline:String}, of_base = 1) AS o
    INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
    GROUP BY partner
) AS other USING (partner)
WHERE against = 'nothing' OR base != ''
