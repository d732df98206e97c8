-- What the language files say. This file is a template over them: "by" gathers the languages for which a rule is the same.
-- Some functions take only constant rules, so each group's runs on every row, with an empty text where it does not apply.

-- The code of a language's file, or 'plain'.
CREATE OR REPLACE FUNCTION caravan_language AS (lang) ->
    transform(if(has({{list names}}, lang), lang, splitByChar('-', replaceAll(lang, '_', '-'))[1]), {{list names}}, {{list codes}}, 'plain');

-- A guess from the script, for when the language is not given.
CREATE OR REPLACE FUNCTION caravan_language_of AS (s) ->
    multiIf({{range by "Letter"}}{{if .Value}}match(s, {{literal .Value}}), {{literal (index .Codes 0)}}, {{end}}{{end}}'en');

CREATE OR REPLACE FUNCTION caravan_default_rule AS (lang) ->
    transform(caravan_language(lang), {{list files}}, {{list defaultRules}}, 'word');

-- It changes when a language's replies would be judged otherwise, so that its answers are then scored again.
CREATE OR REPLACE FUNCTION caravan_language_digest AS (lang) -> transform(caravan_language(lang), {{list files}}, {{list digests}}, '');

-- The same folding as --fold.
CREATE OR REPLACE FUNCTION caravan_fold_in AS (lang, s) ->
    lowerUTF8(arrayMap((code, written) -> concat(''{{range by "Translation"}},
        translateUTF8(if(has({{list .Codes}}, code), written, ''), {{literal .Value.From}}, {{literal .Value.To}}){{end}}),
        [caravan_language(lang)], [toValidUTF8(s)])[1]);

-- That of Arabic and English.
CREATE OR REPLACE FUNCTION caravan_fold AS (s) -> lowerUTF8(translateUTF8(toValidUTF8(s), {{literal released.Translation.From}}, {{literal released.Translation.To}}));

-- A folded word without an article that is written onto it.
CREATE OR REPLACE FUNCTION caravan_drop_article_in AS (lang, s) ->
    arrayMap((code, written) -> concat(''{{range by "Article"}},
        replaceRegexpOne(if(has({{list .Codes}}, code), written, ''), {{literal .Value.Pattern}}, ''){{end}}),
        [caravan_language(lang)], [s])[1];

-- A folded name without what lenient ignores.
CREATE OR REPLACE FUNCTION caravan_drop_ignored_in AS (lang, s) ->
    arrayMap((code, written) -> concat(''{{range by "Lenience"}},
        replaceRegexpAll(if(has({{list .Codes}}, code), written, ''), {{literal .Value.Pattern}}, {{literal .Value.Kept}}){{end}}),
        [caravan_language(lang)], [s])[1];

-- Regular expressions for what may stand before a folded name under the clitic rule, and after it.
CREATE OR REPLACE FUNCTION caravan_opening AS (lang, name) ->
    arrayMap((code, sought) -> multiIf({{range $group := by "Opening"}}{{range .Value}}
        has({{list $group.Codes}}, code){{if .If}} AND match(sought, {{literal .If}}){{end}}, {{literal .Pattern}},{{end}}{{end}} ''),
        [caravan_language(lang)], [name])[1];

CREATE OR REPLACE FUNCTION caravan_closing AS (lang, name) ->
    arrayMap((code, sought) -> multiIf({{range $group := by "Closing"}}{{range .Value}}
        has({{list $group.Codes}}, code){{if .If}} AND match(sought, {{literal .If}}){{end}}, {{literal .Pattern}},{{end}}{{end}} ''),
        [caravan_language(lang)], [name])[1];
