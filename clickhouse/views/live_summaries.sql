-- What do the answers of each open set add up to, for each entity and language? Read entity_summaries, which has sealed sets too.
-- replies is up to five distinct ones, the wrong ones first. For NER they are the spans that overlap the slot.
WITH
    arrayFilter(s -> s.start < slot.2 AND s.end > slot.1, spans) AS overlapping,
    arrayMap(s -> s.label, arrayFilter(s -> s.start = slot.1 AND s.end = slot.2, spans)) AS on_slot,
    JSONExtract(if(task = 'ner', reply, ''), 'words', 'Array(String)') AS words,
    if(task = 'qa', reply, arrayStringConcat(arrayMap(s -> concat(s.label, ': ', arrayStringConcat(arraySlice(words, s.start + 1, s.end - s.start), ' ')), overlapping), '; ')) AS shown,
    map(JSONExtractString(if(task = 'pos', reply, ''), 'tags', toInt64(slot.1 + 1)), toUInt64(1)) AS tag,
    JSONExtractBool(if(task = 'pos', reply, ''), 'cased') AS cased
SELECT
    task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id,
    toUInt8((prompt_set, culture) IN (SELECT prompt_set, reference_culture FROM prompt_sets)) AS is_reference,
    count() AS n, sum(a.exact) AS exact, sum(a.lenient) AS lenient, sum(a.contains) AS contains,
    sum(length(overlapping)) AS predicted, groupArrayArray(on_slot) AS slot_labels, caravan_seen_key(if(task = 'ner', text, '')) AS seen_key,
    arrayMap(r -> r.2, arraySlice(arraySort(groupUniqArrayIf((a.exact OR notEmpty(on_slot), shown), task IN ('qa', 'ner'))), 1, 5)) AS replies,
    any(JSONLength(if(task = 'tokens', reply, ''), 'token_ids')) AS n_tokens,
    any(JSONExtract(if(task = 'tokens', reply, ''), 'pieces', 'Array(String)')) AS pieces,
    arrayMap(p -> caravan_fold(trimBoth(p)), pieces) AS folded_pieces,
    sumMapIf(tag, task = 'pos' AND cased) AS cased_tags, sumMapIf(tag, task = 'pos' AND NOT cased) AS uncased_tags
FROM answers AS a FINAL
WHERE error = '' AND (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
GROUP BY task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text
