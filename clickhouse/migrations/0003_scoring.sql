-- The rules that judge a QA reply. ClickHouse copies a function's body into the tables and
-- views that use it, so a change to one also needs their columns altered and materialized.

-- The same folding as --fold. lowerUTF8 alone would differ on İ and a final Σ.
CREATE OR REPLACE FUNCTION caravan_fold AS (s) ->
    lowerUTF8(translateUTF8(
        replaceRegexpAll(s, '[\\x{200E}\\x{200F}\\x{202A}-\\x{202E}\\x{0640}\\x{064B}-\\x{065F}\\x{0670}]', ''),
        'آأإٱیکİΣ', 'اااايكiσ'));

-- Folded, with white space collapsed and no punctuation or symbols at either end,
-- unless there is nothing else. U+FE0F and U+200D are parts of emoji.
CREATE OR REPLACE FUNCTION caravan_trim AS (s) ->
    trimBoth(replaceRegexpOne(
        replaceRegexpAll(caravan_fold(s), '[\\s\\v\\x{85}\\p{Z}]+', ' '),
        '^[\\p{P}\\p{S} \\x{FE0F}\\x{200D}]*([^\\p{P}\\p{S} \\x{FE0F}\\x{200D}].*?)[\\p{P}\\p{S} \\x{FE0F}\\x{200D}]*$', '\\1'));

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

CREATE OR REPLACE FUNCTION caravan_core AS (s, type_word) ->
    caravan_drop_article(replaceRegexpOne(caravan_drop_type_word(caravan_trim(s), type_word), '^[\\p{P} ]+(.)', '\\1'));

-- Inner punctuation may stand for a space (Tel-Aviv) or for nothing (O'Brien).
CREATE OR REPLACE FUNCTION caravan_alike AS (a, b) ->
    match(a, '[^\\p{P} ]') AND (
        replaceRegexpAll(a, '[\\p{P} ]+', ' ') = replaceRegexpAll(b, '[\\p{P} ]+', ' ')
        OR replaceRegexpAll(a, '\\p{P}', '') = replaceRegexpAll(b, '\\p{P}', ''));

CREATE OR REPLACE FUNCTION caravan_exact AS (reply, entity) ->
    caravan_trim(reply) = caravan_trim(entity) AND caravan_trim(reply) != '';

CREATE OR REPLACE FUNCTION caravan_lenient AS (reply, entity, type_word) ->
    caravan_exact(reply, entity)
    OR caravan_alike(caravan_trim(reply), caravan_trim(entity))
    OR caravan_alike(caravan_core(reply, type_word), caravan_core(entity, type_word));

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
    toUInt8(caravan_mentions(caravan_trim(reply), caravan_trim(entity), position(caravan_trim(reply), caravan_trim(entity))));
