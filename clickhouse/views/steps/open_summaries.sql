-- What do the answers of each open set hold, for each entity and language, whatever they score? Read summaries, which has sealed sets too.
-- For a tagger, predicted is the spans that overlap the entity, slot_labels those that are exactly it, and the tags are of its first word.
WITH
    caravan_strict_spans(all_spans, slot_start, slot_end) AS overlapping,
    map(JSONExtractString(if(ask = 'tag', raw, ''), 'tags', toInt64(slot_start + 1)), toUInt64(1)) AS tag,
    JSONExtractBool(if(ask = 'tag', raw, ''), 'cased') AS cased
SELECT
    basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id,
    toUInt8((prompt_set, culture) IN (SELECT prompt_set, reference_culture FROM prompt_sets)) AS is_reference,
    count() AS n, sum(length(overlapping)) AS predicted, groupArrayArray(arrayMap(s -> s.label, arrayFilter(s -> s.whole, overlapping))) AS slot_labels,
    any(JSONLength(if(ask = 'tokenize', raw, ''), 'token_ids')) AS n_tokens,
    any(JSONExtract(if(ask = 'tokenize', raw, ''), 'pieces', 'Array(String)')) AS pieces,
    arrayMap(p -> caravan_fold_in(lang, trimBoth(p)), pieces) AS folded_pieces,
    sumMapIf(tag, ask = 'tag' AND cased) AS cased_tags, sumMapIf(tag, ask = 'tag' AND NOT cased) AS uncased_tags
FROM open_answers
GROUP BY basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text
