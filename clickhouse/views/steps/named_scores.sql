-- Which scores does a parameter name? It is one score, '*' or '*:…' for all, or '*.cbs' or '*.open_cbs' for every CBS. A name that no task has is an error. Parameter: score.
SELECT arrayJoin(arraySlice(groupArray(s.score), 1 + throwIf(count() = 0,
    concat('no score is named ', {score:String}, '; a score is TASK.SCORE, and the scores view lists them')))) AS score
FROM scores AS s
WHERE s.score = caravan_qualified({score:String}) OR splitByChar(':', {score:String})[1] = '*' OR ({score:String} IN ('*.cbs', '*.open_cbs') AND place = 0)
