-- Which sets asked or expected something else than their task did when it was last probed on their benchmark?
SELECT prompt_set
FROM prompt_set_rows
WHERE (task, benchmark) IN (SELECT task, benchmark FROM task_wordings) AND (task, benchmark, wording) NOT IN (SELECT task, benchmark, wording FROM task_wordings FINAL)
