-- summaries, beside the scores of QA.
SELECT
    task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, spelling_id, is_reference, n,
    toUInt64(hits[1]) AS exact, toUInt64(hits[2]) AS lenient, toUInt64(hits[3]) AS contains,
    if(task = 'ner', s.predicted, 0) AS predicted, if(task = 'ner', s.slot_labels, []) AS slot_labels, seen_key, replies, n_tokens, pieces, folded_pieces,
    mapFilter((k, v) -> task = 'pos', s.cased_tags) AS cased_tags, mapFilter((k, v) -> task = 'pos', s.uncased_tags) AS uncased_tags
FROM summaries AS s
LEFT JOIN (SELECT model, prompt_set, entity_id, lang, if(task = 'qa', e.hits, []) AS hits, seen_key, replies FROM scored_entities AS e) AS scored
    USING (model, prompt_set, entity_id, lang)
