-- Does a model differ from a baseline model, paired on the same entities? A row per model, prompt set, type, language and culture.
-- An entity takes part if both have the same number of answers for it in the same set. difference is the model's value
-- less the baseline's. If no spelling differs, the interval is that of a share seen 0 times. Parameters: score, baseline.
SELECT
    model, {baseline:String} AS baseline, prompt_set, benchmark, type, lang, culture, entities, length(t) AS spellings, n,
    100 * (arraySum(h) / arraySum(t) AS p) AS value, 100 * (arraySum(h0) / arraySum(t0) AS p0) AS baseline_value, value - baseline_value AS difference,
    greatest(-100, difference - (if(variance > 1e-15 AND clusters > 1, 100 * caravan_t(clusters - 1) * sqrt(variance), (caravan_interval(0., 0., clusters, 1.)).high) AS margin)) AS low,
    least(100, difference + margin) AS high, caravan_thin(spellings) AS thin, own.unanswered + base.unanswered AS unanswered
FROM
(
    SELECT
        *, pow(arraySum(t), 2) / arraySum(x -> x * x, t) AS spelling_clusters, pow(arraySum(rt), 2) / arraySum(x -> x * x, rt) AS rival_clusters,
        least(spelling_clusters, ifNotFinite(rival_clusters, inf)) AS clusters,
        caravan_paired_scatter(h, t, h0, t0) * spelling_clusters / (spelling_clusters - 1)
            + ifNotFinite(caravan_paired_scatter(rh, rt, arrayResize(rh0, length(rh)), arrayResize(rt0, length(rh))) * rival_clusters / (rival_clusters - 1), 0) AS variance
    FROM
    (
        SELECT
            model, prompt_set, benchmark, type, lang, culture, sum(size) AS entities, sum(asked) AS n,
            groupArray(hits) AS h, groupArray(trials) AS t, groupArray(base_hits) AS h0, groupArray(base_trials) AS t0,
            sumForEach(r1) AS rh, sumForEach(r2) AS rt, sumForEach(r3) AS rh0, sumForEach(r4) AS rt0
        FROM
        (
            SELECT
                x.model AS model, prompt_set, x.benchmark AS benchmark, x.type AS type, lang, x.culture AS culture, count() AS size, sum(n) AS asked,
                sum(x.hits) AS hits, sum(x.trials) AS trials, sum(y.hits) AS base_hits, sum(y.trials) AS base_trials,
                sumForEach(x.rival_hits) AS r1, sumForEach(x.rival_trials) AS r2, sumForEach(y.rival_hits) AS r3, sumForEach(y.rival_trials) AS r4
            FROM entity_scores(score = {score:String}) AS x
            INNER JOIN (SELECT * FROM entity_scores(score = {score:String}) WHERE model = {baseline:String}) AS y USING (prompt_set, entity_id, lang, n)
            WHERE x.model != {baseline:String}
            GROUP BY model, prompt_set, benchmark, type, lang, culture, x.spelling_id
        )
        GROUP BY model, prompt_set, benchmark, type, lang, culture
    )
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS own USING (model, prompt_set)
INNER JOIN (SELECT prompt_set, unanswered FROM probes WHERE model = {baseline:String}) AS base USING (prompt_set)
