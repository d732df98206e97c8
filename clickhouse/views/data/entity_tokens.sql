-- One row per model, entity and language: the tokens that the entity has after a space inside a sentence (section 4.4).
-- A byte that is only part of a character is written as <0xD8>.
SELECT DISTINCT ON (model, benchmark, entity_id, lang)
    benchmark, entity_id, type, culture, country, lang, text, model,
    length(token_ids) AS n_tokens,
    JSONExtract(reply, 'pieces', 'Array(String)') AS pieces,
    JSONExtract(reply, 'token_ids', 'Array(UInt32)') AS token_ids
FROM answers FINAL
WHERE task = 'tokens' AND error = '' AND prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = '') AND (benchmark, entity_id) IN (SELECT benchmark, entity_id FROM entities)
