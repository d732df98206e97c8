-- One form for what differs only in typesetting: apostrophes and the marks for ayn and hamza, dashes, quotes, Arabic punctuation
-- and digits, invisible characters, and all that NFKC unifies, such as decomposed accents, ligatures and full-width letters.
-- The marks go first, since NFKC would make a space and an accent of ´, and letters of ™. NFC has made those marks of their Greek twins.
CREATE OR REPLACE FUNCTION caravan_typeset AS (s) ->
    normalizeUTF8NFKC(replaceRegexpAll(
        translateUTF8(
            replaceRegexpAll(normalizeUTF8NFC(toValidUTF8(s)), '[\\x{AD}\\x{61C}\\x{200B}\\x{2060}-\\x{2069}\\x{FE00}-\\x{FE0F}\\x{FEFF}]', ''),
            '‘’‚‛′‵`´ʹʻʼʽʾʿˈꞌ＇｀“”„‟″«»،؛؟٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹™℠',
            '\'\'\'\'\'\'\'\'\'\'\'\'\'\'\'\'\'\'""""""",;?01234567890123456789®®'),
        '[\\p{Pd}\\x{2212}\\x{2043}]', '-'));

-- Typeset and folded, with white space collapsed and no punctuation, symbols or joiners at either end, unless there is nothing else.
CREATE OR REPLACE FUNCTION caravan_trim_in AS (lang, s) ->
    trimBoth(replaceRegexpOne(
        replaceRegexpAll(caravan_fold_in(lang, caravan_typeset(s)), '[\\s\\v\\x{85}\\p{Z}]+', ' '),
        '^[\\p{P}\\p{S} \\x{200C}\\x{200D}]*([^\\p{P}\\p{S} \\x{200C}\\x{200D}].*?)[\\p{P}\\p{S} \\x{200C}\\x{200D}]*$', '\\1'));
