-- One row per tagger, prompt set, entity, language and sampled sentence: the part of speech of the entity's first word (Figure 12).
-- cased is 0 where the entity was put in lower case.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
    toUInt8(JSONExtractBool(reply, 'cased')) AS cased,
    JSONExtractString(reply, 'tags', JSONExtractInt(reply, 'slot_start') + 1) AS tag,
    arrayStringConcat(JSONExtract(reply, 'words', 'Array(String)'), ' ') AS sentence
FROM answers FINAL
WHERE task = 'pos' AND error = '' AND prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = '')
