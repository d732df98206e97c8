-- The rules that judge a reply. arrayMap over one element names a value: ClickHouse would copy an argument into each place that uses it.

CREATE OR REPLACE FUNCTION caravan_exact_in AS (lang, reply, entity) ->
    arrayMap((said, name) -> said = name AND said != '', [caravan_trim_in(lang, reply)], [caravan_trim_in(lang, entity)])[1];

CREATE OR REPLACE FUNCTION caravan_drop_type_word AS (s, type_word) ->
    multiIf(
        type_word = 'mosque', replaceRegexpOne(s, '^(?:(?:ال)?(?:مسجد|جامع)|mosque(?: of)?|masjid)[ :]+', ''),
        type_word = 'church', replaceRegexpOne(s, '^(?:(?:ال)?كنيسة|church(?: of)?)[ :]+', ''),
        replaceRegexpOne(s, '^(?:(?:ال)?(?:نادي|فريق|مدينة|بلدة|قرية|طبق|مشروب|كاتب|كاتبة)|(?:football )?club|(?:city|town|village) of)[ :]+|^(?:(?:food )?dish|drink|location|(?:author |person.s )?name|author) ?: *', ''));

-- A trimmed name without its type word and article.
CREATE OR REPLACE FUNCTION caravan_core_in AS (lang, s, type_word) ->
    caravan_drop_ignored_in(lang, replaceRegexpOne(caravan_drop_type_word(s, type_word), '^[\\p{P} ]+(.)', '\\1'));

-- Inner punctuation may stand for a space (Tel-Aviv) or for nothing (O'Brien).
CREATE OR REPLACE FUNCTION caravan_alike AS (a, b) ->
    match(a, '[^\\p{P} ]') AND (
        replaceRegexpAll(a, '[\\p{P} ]+', ' ') = replaceRegexpAll(b, '[\\p{P} ]+', ' ')
        OR replaceRegexpAll(a, '\\p{P}', '') = replaceRegexpAll(b, '\\p{P}', ''));

CREATE OR REPLACE FUNCTION caravan_lenient_in AS (lang, reply, entity, type_word) ->
    arrayMap(
        (said, name, word, tongue) -> (said = name AND said != '')
            OR arrayExists((x, y) -> caravan_alike(x, y), [said, caravan_core_in(tongue, said, word)], [name, caravan_core_in(tongue, name, word)]),
        [caravan_trim_in(lang, reply)], [caravan_trim_in(lang, entity)], [CAST(type_word AS String)], [CAST(lang AS String)])[1];

-- Whether name, which first occurs in text at the byte "first", stands in it between the two patterns. A pattern of
-- a row's own takes a millisecond to compile, so only a row in which it occurs again gets one.
CREATE OR REPLACE FUNCTION caravan_stands AS (text, name, first, opening, closing) ->
    name != '' AND first > 0 AND (
        (match(substring(text, 1, first - 1), concat(opening, '$')) AND match(substring(text, first + length(name)), concat('^', closing)))
        OR match(text, if(first > 0 AND position(text, name, first + 1) > 0, concat(opening, regexpQuoteMeta(name), closing), '^\\b\\B')));

-- Whether a folded name stands in a folded text under the clitic rule.
CREATE OR REPLACE FUNCTION caravan_mentions_in AS (lang, text, name) ->
    arrayMap((said, sought, opening, closing) -> toUInt8(caravan_stands(said, sought, position(said, sought), opening, closing)),
        [text], [name], [caravan_opening(lang, name)], [caravan_closing(lang, name)])[1];

-- Both are trimmed as for exact, or a reply that drops the mark of `Asham would be exact and yet not contain it.
CREATE OR REPLACE FUNCTION caravan_contains_in AS (lang, reply, entity) ->
    arrayMap((tongue, whole, part) -> caravan_mentions_in(tongue, whole, part), [CAST(lang AS String)], [caravan_trim_in(lang, reply)], [caravan_trim_in(lang, entity)])[1];
