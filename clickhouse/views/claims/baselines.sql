-- With which model are the others compared in each task? It is the one that is named, if that was asked the task,
-- or else the first by name, of those that share a set with another if any do. Parameter: baseline.
SELECT benchmark, task, argMin(each, (each != {baseline:String}, length(models) = 1, each)) AS model
FROM (SELECT prompt_set, groupUniqArray(model) AS models FROM subscriptions WHERE prompt_set NOT IN set_aside GROUP BY prompt_set) AS asked
INNER JOIN prompt_set_rows AS sets USING (prompt_set)
ARRAY JOIN models AS each
GROUP BY benchmark, task
