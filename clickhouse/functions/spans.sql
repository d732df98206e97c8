-- A tagger's spans, and the slot that holds the entity, are ranges of words. Only the slot has gold, so only
-- the spans that overlap it are judged. These return each one's label, and whether it is the slot, whole.
CREATE OR REPLACE FUNCTION caravan_strict_spans AS (spans, slot_start, slot_end) ->
    CAST(arrayMap(
        span -> ((span).label, (span).start = slot_start AND (span).end = slot_end),
        arrayFilter(span -> (span).start < slot_end AND (span).end > slot_start, spans)) AS Array(Tuple(label String, whole UInt8)));

-- For each place between words, how many words before it are more than punctuation. Some scripts write apostrophes with letters such as ʿ.
CREATE OR REPLACE FUNCTION caravan_word_counts AS (words) ->
    arrayCumSum(arrayPushFront(arrayMap(word -> match(word, '[^\\p{P}\\p{S}\\p{M}\\p{C}\\p{Z}\\x{2B9}-\\x{2BF}\\x{640}]'), words), 0));

-- The same, with every range measured in those words. So punctuation at a range's ends makes no difference, and
-- a span of nothing else is none. An entity of nothing else is judged strictly.
CREATE OR REPLACE FUNCTION caravan_spans AS (words, spans, slot_start, slot_end) ->
    arrayMap(
        (before, tagged, first, last) -> if(before[first + 1] >= before[last + 1],
            caravan_strict_spans(tagged, first, last),
            caravan_strict_spans(
                CAST(arrayMap(s -> ((s).label, before[(s).start + 1], before[(s).end + 1]), arrayFilter(s -> before[(s).start + 1] < before[(s).end + 1], tagged))
                    AS Array(Tuple(label String, start UInt32, end UInt32))),
                before[first + 1], before[last + 1])),
        [caravan_word_counts(words)], [spans], [slot_start], [slot_end])[1];
