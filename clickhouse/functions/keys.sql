-- Joins on this are several times as fast as on its parts.
CREATE OR REPLACE FUNCTION caravan_spelling_id AS (benchmark, lang, text) -> sipHash64(CAST(benchmark AS String), CAST(lang AS String), text);

-- What a count under some rule is of. A spelling has one count, but its pairs differ by type and culture: Morocco has one answer for its capital, and another for its language.
CREATE OR REPLACE FUNCTION caravan_count_key AS (rule, spelling_id, type, culture) ->
    if(caravan_is_paired(rule), sipHash64(spelling_id, CAST(type AS String), CAST(culture AS String)), spelling_id);

-- White space is left out because training files split "St. John's" into words in their own ways.
CREATE OR REPLACE FUNCTION caravan_seen_key AS (s) -> replaceRegexpAll(caravan_fold(caravan_typeset(s)), '[\\s\\p{Z}]+', '');

-- Go's digest.Of, for parts shorter than 128 bytes.
CREATE OR REPLACE FUNCTION caravan_digest AS (parts) ->
    lower(substring(hex(SHA256(arrayStringConcat(arrayMap(part -> concat(char(length(part)), part), parts)))), 1, 32));

-- An entity's spelling together with its cell in the column that it is paired by.
CREATE OR REPLACE FUNCTION caravan_cell_id AS (text, cell) -> sipHash64(text, cell);

-- A count under some rule, or NULL if the corpus's counts were imported under others.
CREATE OR REPLACE FUNCTION caravan_count_under AS (rule, imported, occurrences) -> if(empty(imported) OR has(imported, rule), occurrences, NULL);
