-- Into how many tokens does each model cut the spellings that it was asked about in a task? A spelling can be here
-- once for each set and entity that has it, so join with ANY. key is a hash of model and spelling_id. Parameter: task, or '*'.
SELECT sipHash64(CAST(model AS String), spelling_id) AS key, n_tokens, pieces, folded_pieces
FROM summaries
WHERE task = 'tokens' AND sipHash64(CAST(model AS String), spelling_id) IN
    (SELECT sipHash64(CAST(model AS String), spelling_id) FROM summaries WHERE task = {task:String} OR {task:String} = '*')
