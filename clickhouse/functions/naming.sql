-- Which of several names does a text name? These functions put a mark in the place of each mention, so that a name inside a
-- longer one is gone, and so that constant patterns can read what is said about any name. A pattern of a row's own would be slow.

-- The mark of the name at a place in its list, from 1 to 4,095. It is one character of Unicode's private use area.
CREATE OR REPLACE FUNCTION caravan_mark AS (place) -> char(0xEE, 0x80 + intDiv(place, 64), 0x80 + place % 64);

-- A pattern with "¤" in place of any name's mark.
CREATE OR REPLACE FUNCTION caravan_with_marks AS (pattern) -> replaceAll(pattern, '¤', '\\p{Co}');

-- A text with a fence on both sides of each word: \x02 in a script with case, and \x03 in any other.
CREATE OR REPLACE FUNCTION caravan_fenced AS (s) ->
    replaceRegexpAll(replaceRegexpAll(s, '[\\p{Ll}\\p{Lu}\\p{N}]+', '\x02\\0\x02'), '[\\p{Lo}\\p{Lm}\\p{M}]+', '\x03\\0\x03');

-- Replaces a fenced name where it stands as whole words. If it nowhere does, it has a clitic or its script has no spaces, so its outer \x03 are ignored.
-- One Arabic or Hebrew letter is a label, and takes no clitic: with one, it would spell an ordinary word.
CREATE OR REPLACE FUNCTION caravan_replace_fenced AS (fenced_text, fenced_name, mark) ->
    replaceAll(
        fenced_text,
        if(position(fenced_text, fenced_name) > 0 OR match(fenced_name, '^\x03[\\p{Arabic}\\p{Hebrew}]\x03$'), fenced_name, replaceRegexpAll(fenced_name, '^\x03|\x03$', '')),
        mark);

-- The places of those of some folded names that stand in a folded text under the clitic rule, from the longest name.
CREATE OR REPLACE FUNCTION caravan_mentioned_in AS (lang, folded, names) ->
    arraySort(
        at -> -length(names[at]),
        arrayFilter(at -> caravan_mentions_in(lang, folded, names[at]), arrayFilter(at -> position(folded, names[at]) > 0, arrayEnumerate(names))));

-- A folded text with the mark of each folded name in the place of its mentions. Longer names go first, so South Sudan leaves no Sudan.
CREATE OR REPLACE FUNCTION caravan_marked_in AS (lang, folded_text, folded_names) ->
    arrayMap(
        (plain, sought_names) -> replaceRegexpAll(
            arrayFold(
                (so_far, place_of) -> caravan_replace_fenced(so_far, caravan_fenced(sought_names[place_of]), caravan_mark(place_of)),
                caravan_mentioned_in(lang, plain, sought_names),
                caravan_fenced(plain)),
            '[\x02\x03]', ''),
        [replaceRegexpAll(folded_text, '\\p{Co}', ' ')], [folded_names])[1];
