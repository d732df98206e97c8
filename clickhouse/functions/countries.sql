-- Does a reply name a country, by any of its names? The names are in the tables country_names and country_aliases.

-- A typeset text with U.S.A. written as USA.
CREATE OR REPLACE FUNCTION caravan_undotted AS (s) ->
    replaceRegexpAll(s, '\\b([A-Za-z])\\. ?([A-Za-z])\\b(?:\\. ?([A-Za-z])\\b)?', '\\1\\2\\3');

-- The form in which countries' names are compared: folded, without accents, and with "&", "St." and hyphens written in one way.
CREATE OR REPLACE FUNCTION caravan_country_key_in AS (lang, s) ->
    trimBoth(replaceRegexpAll(
        replaceRegexpAll(
            replaceAll(
                normalizeUTF8NFC(replaceRegexpAll(normalizeUTF8NFD(caravan_fold_in(lang, caravan_undotted(caravan_typeset(s)))), '[\\x{300}-\\x{36F}]', '')),
                '&', ' and '),
            '\\bst\\b\\.?', 'saint '),
        '[\\s\\p{Z}()_-]+', ' '));

-- Whether a name is so short that in lower case it may be an ordinary word, as US is, or Ý and Anh in Vietnamese.
CREATE OR REPLACE FUNCTION caravan_is_short_name AS (name) -> match(caravan_undotted(name), '^(?:\\p{Lu}{2,5}|\\p{Lu}\\p{Ll}{0,2})\\.?$');

-- Whether a reply has one of some short names. It must have the name's own capitals, unless it follows "the" or is the whole reply.
CREATE OR REPLACE FUNCTION caravan_has_short_name AS (reply, short_names) ->
    arrayMap(
        plain_reply -> hasAny(extractAll(plain_reply, '[\\p{Lu}\\p{Ll}]+'), short_names) OR hasAny(
            arrayConcat(extractAll(lowerUTF8(plain_reply), '\\bthe (\\p{Ll}+)(?:$|[^\\p{L}\\p{N}])'), extractAll(lowerUTF8(plain_reply), '^\\P{L}*(\\p{Ll}+)\\P{L}*$')),
            arrayMap(short_name -> lowerUTF8(short_name), short_names)),
        [caravan_undotted(normalizeUTF8NFKC(reply))])[1];

-- The language under which country_names lists the names for a benchmark's column: zh for zh-hant, and for chinese.
CREATE OR REPLACE FUNCTION caravan_base_language AS (lang) ->
    coalesce(nullIf(caravan_language(lang), 'plain'), splitByChar('-', replaceAll(lang, '_', '-'))[1]);

-- One name of a country: its code, the name as it is written, and the name's key.
CREATE OR REPLACE FUNCTION caravan_country_entry AS (code, name, key) -> CAST((code, name, key) AS Tuple(code String, name String, key String));

-- Every entry of a language: those that are listed, and one for each alias, which gets the codes of its country.
-- If that country is not listed, its name serves as its code, so that a place such as Kurdistan can have aliases too.
CREATE OR REPLACE FUNCTION caravan_with_aliases_in AS (lang, listed, aliases, countries) ->
    arrayConcat(listed, arrayFlatten(arrayMap(
        (alias, alias_key, country, country_key) -> if(
            arrayExists(entry -> (entry).key = country_key, listed),
            arrayMap(entry -> caravan_country_entry((entry).code, alias, alias_key), arrayFilter(entry -> (entry).key = country_key, listed)),
            [caravan_country_entry(country_key, alias, alias_key), caravan_country_entry(country_key, country, country_key)]),
        aliases, arrayMap(alias -> caravan_country_key_in(lang, alias), aliases),
        countries, arrayMap(country -> caravan_country_key_in(lang, country), countries))));

-- What is needed to judge whether a reply names the country that has some codes. "known" is every entry of a language.
-- A code such as GB-SCT is a part of GB, and its names are right for GB too.
--   keys:   the country's names, as keys
--   short:  its short names, as they are written
--   others: the keys of other places that hold one of its own, as South Sudan holds Sudan
CREATE OR REPLACE FUNCTION caravan_names_of_country AS (codes, known) ->
    arrayMap(
        own -> CAST((
            arrayDistinct(arrayMap(entry -> (entry).key, arrayFilter(entry -> NOT caravan_is_short_name((entry).name), own))),
            arrayDistinct(arrayMap(entry -> replaceAll((entry).name, '.', ''), arrayFilter(entry -> caravan_is_short_name((entry).name), own))),
            arrayDistinct(arrayFilter(other -> arrayExists(entry -> position(other, (entry).key) > 0, own) AND NOT has((own).key, other), (known).key))
        ) AS Tuple(keys Array(String), short Array(String), others Array(String))),
        [arrayFilter(entry -> has(codes, (entry).code) OR has(codes, splitByChar('-', (entry).code)[1]), known)])[1];

-- Whether a reply names a country, given caravan_names_of_country. With no names, the answer's own spelling is the only one.
-- The entity counts as another place, so a reply that repeats "Jordan River" has not yet named Jordan.
CREATE OR REPLACE FUNCTION caravan_names_country_in AS (lang, reply, entity, answer, names) ->
    arrayMap(
        (reply_key, entity_key, answer_key, country_names) -> arrayMap(
            right_keys -> caravan_has_short_name(reply, (country_names).short) OR hasAny(
                extractAll(
                    caravan_marked_in(lang, reply_key, arrayConcat(right_keys, (country_names).others, arrayFilter(
                        echo -> NOT has(right_keys, echo) AND arrayExists(right_key -> position(echo, right_key) > 0, right_keys), [entity_key]))),
                    '\\p{Co}'),
                arrayMap(right_place -> caravan_mark(right_place), arrayEnumerate(right_keys))),
            [if(empty((country_names).keys) AND empty((country_names).short), [answer_key], (country_names).keys)])[1],
        [caravan_country_key_in(lang, reply)], [caravan_country_key_in(lang, entity)], [caravan_country_key_in(lang, answer)], [names])[1];
