-- Which part of speech does each frequent entity take in real sentences (Figure 12)? The tag is that of its first word.
-- cased is 0 where the entity was put in lower case.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
    toUInt8(JSONExtractBool(reply, 'cased')) AS cased,
    JSONExtractString(reply, 'tags', toInt64(slot.1 + 1)) AS tag,
    arrayStringConcat(JSONExtract(reply, 'words', 'Array(String)'), ' ') AS sentence
FROM answers FINAL
WHERE task = 'pos' AND error = '' AND prompt_set NOT IN set_aside
