-- Does a model prefer the reference culture's entities where only the other's fit (Figures 2 and 10)?
-- A row per model, prompt set, type, language and aggregate. 'mean_logprob' is the default. n is comparisons.
SELECT
    model, prompt_set, benchmark, type, lang, aggregate, method, entities, toUInt64(m[1]) AS spellings, toUInt64(m[7]) AS n,
    (caravan_two_sample(m, r) AS e)[1] AS cbs, e[2] AS low, e[3] AS high, caravan_thin(least(m[1], r[1])) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, aggregate, any(how) AS method, sum(size) AS entities,
        caravan_moments(hits, trials, trials) AS m, caravan_array_moments(sumForEach(by_rival), sumForEach(of_rival)) AS r
    FROM
    (
        SELECT
            model, prompt_set, benchmark, type, lang, aggregate, any(method) AS how, count() AS size, sum(preferred) AS hits, sum(n) AS trials,
            sumForEach(rival_hits) AS by_rival, sumForEach(rival_trials) AS of_rival
        FROM entity_rankings
        GROUP BY model, prompt_set, benchmark, type, lang, aggregate, spelling_id
    )
    GROUP BY model, prompt_set, benchmark, type, lang, aggregate
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
