-- What did each token classifier find in the slot that holds the entity (section 3.3)?
-- Spans and the slot are ranges of words. Only the slot has gold, so only spans that overlap it are predicted;
-- one is correct if it is the slot, under the label that ner_labels gives the type.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
    JSONExtract(reply, 'words', 'Array(String)') AS words, JSONExtract(reply, 'tags', 'Array(String)') AS tags,
    slot.1 AS slot_start, slot.2 AS slot_end, spans, label,
    arrayCount(s -> s.start < slot_end AND s.end > slot_start, spans) AS predicted,
    toUInt8(arrayExists(s -> s.start = slot_start AND s.end = slot_end AND s.label = label, spans)) AS correct,
    toUInt8((model, caravan_seen_key(text)) IN (SELECT model, caravan_seen_key(text) FROM seen_entities)) AS seen
FROM (SELECT *, slot, spans FROM answers FINAL WHERE task = 'ner' AND error = '') AS a
INNER JOIN (SELECT model, type, label FROM ner_labels FINAL) AS l USING (model, type)
