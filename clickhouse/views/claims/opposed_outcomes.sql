-- Which outcomes are to be set against which? against lists, with commas, any of 'nothing', 'language' and 'model'. A row that is_base is in English
-- (or else the benchmark's last language), or of the baseline. The others are set against those with the same partner. Parameters: score, against, baseline.
SELECT
    *, against, sipHash64(against, question, CAST(if(against = 'language', model, lang) AS String)) AS partner,
    (against = 'language' AND (benchmark, lang) IN (SELECT benchmark, if(has(languages, 'en'), 'en', languages[-1]) FROM benchmarks))
        OR (against = 'model' AND (benchmark, task, model) IN (SELECT benchmark, task, model FROM baselines(baseline = {baseline:String}))) AS is_base
FROM outcomes(score = {score:String})
ARRAY JOIN CAST(splitByChar(',', {against:String}) AS Array(LowCardinality(String))) AS against
