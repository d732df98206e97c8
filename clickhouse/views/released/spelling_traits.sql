-- traits, with a column for each score of QA. Parameters: task, normalization, overlap_normalization.
SELECT
    model, prompt_set, type, lang, is_reference, spelling_id, corpus, entities, asked[1] AS n, toUInt64(t.trials[1]) AS trials,
    toUInt64(round(hits[1])) AS hits_1, if({task:String} = 'qa', toUInt64(hits[2]), hits_1) AS hits_2, if({task:String} = 'qa', toUInt64(hits[3]), hits_1) AS hits_3,
    counts, corpus_words, overlap_counts, overlap_words, polysemous, n_tokens, corpus_complete
FROM traits(task = {task:String}, normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String}) AS t
