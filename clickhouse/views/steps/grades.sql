-- What does each answer score? The columns are those of live_grades.
SELECT * FROM merge(currentDatabase(), '^live_grades$') WHERE _table = (SELECT if(has_sets, 'live_grades', '') FROM open_work)
UNION ALL
SELECT * FROM grade_rows FINAL
WHERE basis IN (SELECT basis FROM bases) AND (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)
