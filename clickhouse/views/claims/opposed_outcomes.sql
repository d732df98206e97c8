-- Which outcomes are on one side of a comparison? against lists, with commas, any of 'nothing', 'language', 'model' and 'untreated'. The base is English, or else
-- the benchmark's last language; or it is the baseline; or the model's own untreated answers, which are the only base of treated ones.
-- The other rows are set against those of the base with the same partner.
-- With the score '*:HEADLINE', each of brief_scores has its cells added up into one, for speed.
-- Parameters: score, against, baseline, and of_base, which is 1 for the base's side.
WITH
    startsWith({score:String}, '*:') AND score IN (SELECT score FROM brief_scores(score = substring({score:String}, 3))) AS is_brief,
    position({against:String}, 'language') > 0 AND (benchmark, lang) IN (SELECT benchmark, if(has(languages, 'en'), 'en', languages[-1]) FROM benchmarks) AS in_base_language,
    position({against:String}, 'model') > 0 AND (benchmark, task, model) IN (SELECT benchmark, task, model FROM baselines(baseline = {baseline:String})) AS of_baseline,
    prompt_set IN set_aside AS is_treated,
    position({against:String}, 'untreated') > 0 AND NOT is_treated AS is_untreated
SELECT
    score, is_cbs, model, prompt_set, benchmark, type, lang, is_reference, text, spelling_id,
    if(is_brief, [bitShiftLeft(arrayDotProduct(o.cells, arrayMap(x -> x > 0, o.trials)), 8) + 1], o.cells) AS cells,
    if(is_brief, [arraySum(o.hits)], o.hits) AS hits, if(is_brief, [arraySum(o.trials)], o.trials) AS trials,
    toLowCardinality(['nothing', 'language', 'model', 'untreated'][kind]) AS against, bitXor(question, (kind IN (2, 4)) * cityHash64(model) + (kind != 2) * cityHash64(lang) + kind) AS partner
FROM outcomes(score = {score:String}) AS o
ARRAY JOIN arrayFilter(
    (each, is_wanted, is_base) -> is_wanted AND is_base = {of_base:UInt8} AND (each = 4 OR NOT is_treated),
    [1, 2, 3, 4], arrayMap(name -> position({against:String}, name) > 0, ['nothing', 'language', 'model', 'untreated']),
    [0, in_base_language, of_baseline, is_untreated]) AS kind
WHERE {of_base:UInt8} = 0 OR in_base_language OR of_baseline OR is_untreated
