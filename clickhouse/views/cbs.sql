-- Does a model prefer the reference culture's entities where only the other's fit (Figures 2 and 10)?
-- The mean of cbs_by_entity: a row per model, prompt set, type, language and aggregate. 'mean_logprob' is the default.
SELECT
    model, prompt_set, benchmark, type, lang, aggregate, any(e.method) AS method,
    count(e.cbs) AS entities, sum(e.n) AS n, avg(e.cbs) AS cbs, unanswered
FROM cbs_by_entity AS e
GROUP BY model, prompt_set, benchmark, type, lang, aggregate, unanswered
