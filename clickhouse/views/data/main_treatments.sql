-- Which treated set does the report show, for each model, task, treatment, type and language? It is the one with the most answers, of the latest editions on
-- the loaded version. A set of frequent entities is no random sample, so it is taken only if there is no other.
SELECT model, benchmark, task, treatment, type, lang, prompt_set
FROM
(
    SELECT model, prompt_set, toString(type) AS type, lang, count() AS n FROM answers FINAL WHERE prompt_set IN (SELECT prompt_set FROM treated_sets WHERE is_latest) GROUP BY ALL
) AS sizes
INNER JOIN prompt_sets AS sets USING (prompt_set)
WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)
ORDER BY (benchmark, version) IN (SELECT benchmark, version FROM benchmarks) DESC, prompt_set NOT IN (SELECT prompt_set FROM reworded_sets) DESC, JSONHas(selection, 'top'), n DESC, prompt_set
LIMIT 1 BY model, benchmark, task, treatment, type, lang
