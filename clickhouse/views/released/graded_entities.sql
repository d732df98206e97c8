-- scored_entities, for QA and NER, with a column for each score of QA. NER's three are equal.
SELECT
    task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, is_reference, asked[1] AS n, replies,
    toUInt64(e.trials[1]) AS trials,
    toUInt64(round(hits[1])) AS hits_1, if(task = 'qa', toUInt64(hits[2]), hits_1) AS hits_2, if(task = 'qa', toUInt64(hits[3]), hits_1) AS hits_3, seen
FROM scored_entities AS e
WHERE task IN ('qa', 'ner') AND notEmpty(hits)
