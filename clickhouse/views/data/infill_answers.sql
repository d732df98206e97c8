-- How likely did each model find each entity in each context, in each prompt set (section 3.2)?
-- method is 'masked', 'causal', or 'sentence', where the tokens are the entity's and all that follow it.
-- spans_context: a token covers both context and entity. after_newline: a line feed stood in for an empty context.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, method, token_logprobs,
    toUInt8(JSONExtractBool(reply, 'spans_context')) AS spans_context,
    toUInt8(JSONExtractBool(reply, 'after_newline')) AS after_newline,
    JSONExtractUInt(reply, 'unknown_tokens') AS unknown_tokens
FROM answers FINAL
WHERE task = 'infill' AND error = '' AND prompt_set NOT IN set_aside
