-- What are each entity's hits and trials under one score? Entities that a token classifier saw in fine-tuning are left out.
-- Parameter: score.
WITH (SELECT place FROM chosen_score(score = {score:String})) AS chosen
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, is_reference, asked[chosen] AS n,
    e.hits[chosen] AS hits, e.trials[chosen] AS trials, emptyArrayUInt64() AS rival_hits, emptyArrayUInt64() AS rival_trials, replies
FROM scored_entities AS e
WHERE chosen > 0 AND task = caravan_task({score:String}) AND n > 0 AND NOT seen
UNION ALL
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, 0, n,
    toFloat64(preferred), toFloat64(n), rival_hits, rival_trials, []
FROM rankings
WHERE startsWith(caravan_score({score:String}), 'cbs_') AND task = caravan_task({score:String}) AND aggregate = substring(caravan_score({score:String}), 5) AND n > 0
