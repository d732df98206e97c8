-- What are each entity's hits and trials under one score? Entities that a token classifier saw in fine-tuning are left out.
-- Parameter: score.
WITH caravan_score({score:String}) AS chosen
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, is_reference, n,
    multiIf(chosen = 2, hits_2, chosen = 3, hits_3, hits_1) AS hits, trials,
    emptyArrayUInt64() AS rival_hits, emptyArrayUInt64() AS rival_trials, replies
FROM graded_entities
WHERE chosen <= 4 AND task = if(chosen = 4, 'ner', 'qa') AND NOT seen
UNION ALL
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, 0, n,
    preferred, n, rival_hits, rival_trials, []
FROM entity_rankings
WHERE caravan_score({score:String}) > 4 AND aggregate = substring({score:String}, 5) AND n > 0
