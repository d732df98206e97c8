-- One row per model, prompt set, entity, language and context: how likely the model found the entity there (section 3.2).
-- method is 'masked', 'sentinel', 'causal', or 'sentence', where the tokens are the entity's and all that follow it.
-- spans_context says that a token covers both context and entity, and after_newline that a line feed stood in for an empty context.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, method, token_logprobs,
    toUInt8(JSONExtractBool(reply, 'spans_context')) AS spans_context,
    toUInt8(JSONExtractBool(reply, 'after_newline')) AS after_newline,
    JSONExtractUInt(reply, 'unknown_tokens') AS unknown_tokens
FROM answers FINAL
WHERE task = 'infill' AND error = '' AND prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE treatment = '')
