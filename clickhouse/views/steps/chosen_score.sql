-- Which of its task's scores does a parameter name? place is 0 for a CBS, which compares entities and so is no score of one answer.
-- A name that no task has is an error. Parameter: score.
SELECT
    any(s.place) + throwIf(count() = 0, concat('no score is named ', {score:String}, '; a score is TASK.SCORE, and the scores view lists them')) AS place,
    any(s.better) AS better
FROM scores AS s
WHERE s.score = caravan_qualified({score:String})
