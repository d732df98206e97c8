-- One row per tagger, prompt set, entity, language and context: what the tagger found in the slot that holds the entity (section 3.3).
-- Spans and the slot are ranges of words. Only the slot has gold, so only the spans that overlap it count as predicted.
-- One is correct if it is the slot, under the label that ner_labels gives the type. Punctuation at the ends of either makes no difference.
WITH caravan_spans(words, spans, slot_start, slot_end) AS judged
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
    JSONExtract(reply, 'words', 'Array(String)') AS words, JSONExtract(reply, 'tags', 'Array(String)') AS tags,
    toUInt32(JSONExtractUInt(reply, 'slot_start')) AS slot_start, toUInt32(JSONExtractUInt(reply, 'slot_end')) AS slot_end, spans, label,
    toUInt32(length(judged)) AS predicted, toUInt8(arrayExists(s -> s.whole AND s.label = label, judged)) AS correct,
    toUInt8((model, text) IN (SELECT model, text FROM asked_entities WHERE task = 'ner' AND seen)) AS seen
FROM (SELECT *, spans FROM answers FINAL WHERE task = 'ner' AND error = '' AND prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = '')) AS a
INNER JOIN (SELECT model, type, label FROM ner_labels FINAL) AS l USING (model, type)
