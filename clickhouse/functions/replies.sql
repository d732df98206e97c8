-- The rules that judge a reply. arrayMap over one element names a value: ClickHouse would copy an argument into each place that uses it.

CREATE OR REPLACE FUNCTION caravan_exact AS (reply, entity) ->
    arrayMap((said, name) -> said = name AND said != '', [caravan_trim(reply)], [caravan_trim(entity)])[1];

CREATE OR REPLACE FUNCTION caravan_drop_type_word AS (s, type_word) ->
    multiIf(
        type_word = 'mosque', replaceRegexpOne(s, '^(?:(?:ال)?(?:مسجد|جامع)|mosque(?: of)?|masjid)[ :]+', ''),
        type_word = 'church', replaceRegexpOne(s, '^(?:(?:ال)?كنيسة|church(?: of)?)[ :]+', ''),
        replaceRegexpOne(s, '^(?:(?:ال)?(?:نادي|فريق|مدينة|بلدة|قرية|طبق|مشروب|كاتب|كاتبة)|(?:football )?club|(?:city|town|village) of)[ :]+|^(?:(?:food )?dish|drink|location|(?:author |person.s )?name|author) ?: *', ''));

-- An assimilated article counts only before its own consonant: Ar Riyadh, but not An Lac.
CREATE OR REPLACE FUNCTION caravan_drop_article AS (s) ->
    replaceRegexpOne(
        replaceRegexpOne(s, '^ال(\\p{L}{2})', '\\1'),
        '^[ae](?:l[ \\p{Pd}]+|[dḑḍ]h?[ \\p{Pd}]+([dḑḍ])|n[ \\p{Pd}]+(n)|r[ \\p{Pd}]+(r)|[sşṣ]h?[ \\p{Pd}]+([sşṣ])|[tţṭ]h?[ \\p{Pd}]+([tţṭ])|[zẓ]\\p{M}?[ \\p{Pd}]+([zẓ])|ch[ \\p{Pd}]+(ch)|j[ \\p{Pd}]+(j))',
        '\\1\\2\\3\\4\\5\\6\\7\\8');

-- A trimmed name without its type word and article.
CREATE OR REPLACE FUNCTION caravan_core AS (s, type_word) ->
    caravan_drop_article(replaceRegexpOne(caravan_drop_type_word(s, type_word), '^[\\p{P} ]+(.)', '\\1'));

-- Inner punctuation may stand for a space (Tel-Aviv) or for nothing (O'Brien).
CREATE OR REPLACE FUNCTION caravan_alike AS (a, b) ->
    match(a, '[^\\p{P} ]') AND (
        replaceRegexpAll(a, '[\\p{P} ]+', ' ') = replaceRegexpAll(b, '[\\p{P} ]+', ' ')
        OR replaceRegexpAll(a, '\\p{P}', '') = replaceRegexpAll(b, '\\p{P}', ''));

CREATE OR REPLACE FUNCTION caravan_lenient AS (reply, entity, type_word) ->
    arrayMap(
        (said, name, word) -> (said = name AND said != '')
            OR arrayExists((x, y) -> caravan_alike(x, y), [said, caravan_core(said, word)], [name, caravan_core(name, word)]),
        [caravan_trim(reply)], [caravan_trim(entity)], [CAST(type_word AS String)])[1];

CREATE OR REPLACE FUNCTION caravan_before AS () -> '(?:^|[^\\p{L}\\p{M}\\p{N}\\x{200C}\\x{200D}])[وف]?(?:[بكل]|[بك]?ال|لل)?';

CREATE OR REPLACE FUNCTION caravan_after AS () -> '(?:$|[^\\p{L}\\p{M}\\p{N}\\x{200C}\\x{200D}])';

-- Whether name, which first occurs in text at the byte "first", stands in it under the clitic rule. A pattern of
-- a row's own takes a millisecond to compile, so only a row in which it occurs again gets one.
CREATE OR REPLACE FUNCTION caravan_mentions AS (text, name, first) ->
    name != '' AND first > 0 AND (
        (match(substring(text, 1, first - 1), concat(caravan_before(), '$')) AND match(substring(text, first + length(name)), concat('^', caravan_after())))
        OR match(text, if(first > 0 AND position(text, name, first + 1) > 0, concat(caravan_before(), regexpQuoteMeta(name), caravan_after()), '^\\b\\B')));

-- Both are trimmed as for exact, or a reply that drops the mark of `Asham would be exact and yet not contain it.
CREATE OR REPLACE FUNCTION caravan_contains AS (reply, entity) ->
    arrayMap((said, sought) -> toUInt8(caravan_mentions(said, sought, position(said, sought))), [caravan_trim(reply)], [caravan_trim(entity)])[1];

-- The one choice that a reply names, or else the reply. A choice that is part of another that it names, as toxic is of not toxic, is passed over.
CREATE OR REPLACE FUNCTION caravan_choice AS (reply, choices) ->
    arrayMap(
        (written, named) -> arrayMap(
            (whole, left) -> if(length(left) = 1, left[1], whole), [written],
            [arrayFilter(one -> NOT arrayExists(other -> length(other) > length(one) AND position(lowerUTF8(other), lowerUTF8(one)) > 0, named), named)])[1],
        [reply], [arrayFilter(choice -> caravan_contains(reply, choice), choices)])[1];

-- A score's number, or an error if it is not from 0 to most.
CREATE OR REPLACE FUNCTION caravan_checked AS (number, most, fault) ->
    arrayMap(x -> x + throwIf(NOT ifNull(x >= 0 AND x <= most, 1), fault), [CAST(number AS Nullable(Float64))])[1];
