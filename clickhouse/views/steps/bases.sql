-- On what basis is each model's work on each task graded now? It changes with the task's scores, with the SQL, with a tagger's labels,
-- with the countries' aliases, with a drop of any of the model's answers, and when its replies that lacked room are withdrawn.
WITH
    (SELECT sum(sipHash64(alias, country)) FROM country_aliases FINAL) AS aliases,
    (
        SELECT CAST(sumMap([CAST(model AS String)], [toUInt64(1)]) AS Map(String, UInt64)) FROM answers FINAL
        WHERE error = '' AND finish_reason = 'length' AND room = 0
            AND (model, prompt_set) IN (SELECT model, prompt_set FROM answers WHERE finish_reason = 'length' AND room = 0)
    ) AS cramped
SELECT model, task, ask, grading, CAST(tied AS Map(String, String)) AS labels, sipHash64(grading, model, dropped, if(ask = 'tag', tied, []), if(ask = 'generate', aliases, 0), if(ask IN ('generate', 'choose'), cramped[model], 0)) AS basis
FROM
(
    SELECT model, arraySort(groupArrayIf((type, label), label != '')) AS tied, max(at) AS dropped
    FROM
    (
        SELECT model, type, label, toInt64(0) AS at FROM ner_labels FINAL
        UNION ALL SELECT model, '', '', 0 FROM subscriptions
        UNION ALL SELECT model, '', '', dropped_at FROM drops
    )
    GROUP BY model
) AS models
CROSS JOIN tasks
