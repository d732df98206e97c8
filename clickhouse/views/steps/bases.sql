-- On what basis is each model's work on each task graded now? It changes with the task's scores, with the SQL, and with a tagger's labels.
SELECT model, task, ask, grading, CAST(tied AS Map(String, String)) AS labels, sipHash64(grading, model, if(ask = 'tag', tied, [])) AS basis
FROM
(
    SELECT model, arraySort(groupArrayIf((type, label), label != '')) AS tied
    FROM (SELECT model, type, label FROM ner_labels FINAL UNION ALL SELECT model, '', '' FROM subscriptions)
    GROUP BY model
) AS models
CROSS JOIN tasks
