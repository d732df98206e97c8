-- What are each spelling's hits and trials, within a type and culture? These rows are the clusters of every interval.
-- Parameter: score.
SELECT
    model, prompt_set, any(e.benchmark) AS benchmark, type, any(e.culture) AS culture, is_reference, any(e.lang) AS lang, spelling_id, any(e.text) AS text,
    count() AS entities, sum(e.n) AS n, sum(e.hits) AS hits, sum(e.trials) AS trials,
    sumForEach(e.rival_hits) AS rival_hits, sumForEach(e.rival_trials) AS rival_trials
FROM entity_scores(score = {score:String}) AS e
GROUP BY model, prompt_set, type, is_reference, spelling_id
