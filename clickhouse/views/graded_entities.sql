-- How did each model do on each entity, in QA and NER? A score is hits over trials: correct replies over prompts, or,
-- for F1, twice the correct spans over the gold and predicted ones. NER has one score, so its three columns of hits are equal.
SELECT
    task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, is_reference, n, replies,
    if(task = 'qa', n, n + predicted) AS trials,
    2 * countEqual(slot_labels, label) + exact AS hits_1,
    2 * countEqual(slot_labels, label) + lenient AS hits_2,
    2 * countEqual(slot_labels, label) + contains AS hits_3,
    toUInt8(task = 'ner' AND (model, seen_key) IN (SELECT model, caravan_seen_key(text) FROM seen_entities)) AS seen
FROM entity_summaries AS s
LEFT JOIN (SELECT model, type, label FROM ner_labels FINAL) AS l USING (model, type)
WHERE task = 'qa' OR (task = 'ner' AND label != '')
