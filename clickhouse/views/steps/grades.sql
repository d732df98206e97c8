-- What does each answer score? The columns are those of live_grades.
SELECT * FROM grade_rows FINAL
WHERE basis IN (SELECT basis FROM bases) AND (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions)
UNION ALL
SELECT * FROM live_grades
