-- On what basis is each model's work on each task graded now? It changes with the task's scores, with the SQL, with a tagger's labels,
-- and with a drop of any of the model's answers.
SELECT model, task, ask, grading, CAST(tied AS Map(String, String)) AS labels, sipHash64(grading, model, dropped, if(ask = 'tag', tied, [])) AS basis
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
