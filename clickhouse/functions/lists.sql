-- Whether a cell holds a JSON list of texts.
CREATE OR REPLACE FUNCTION caravan_is_list AS (cell) ->
    match(cell, '^\\[\\s*"(?:[^"\\\\]|\\\\.)*"(?:\\s*,\\s*"(?:[^"\\\\]|\\\\.)*")*\\s*\\]$') AND isValidJSON(cell);

-- The items of a list, without their outer spaces. Any other cell is its own only item.
CREATE OR REPLACE FUNCTION caravan_items AS (cell) ->
    if(
        startsWith(cell, '[') AND caravan_is_list(cell),
        arrayDistinct(arrayFilter(list_item -> list_item != '', arrayMap(list_item -> trimBoth(list_item), JSONExtract(CAST(cell AS String), 'Array(String)')))),
        [CAST(cell AS String)]);

-- The names in a cell of aliases, which is a list or has | between them.
CREATE OR REPLACE FUNCTION caravan_aliases AS (cell) ->
    arrayFilter(other_name -> other_name != '', if(caravan_is_list(cell), caravan_items(cell), arrayMap(other_name -> trimBoth(other_name), splitByChar('|', cell))));

-- An entity's aliases in a language, from its extra columns.
CREATE OR REPLACE FUNCTION caravan_aliases_in AS (lang, extra) -> caravan_aliases(extra[concat('aliases_', replaceAll(lang, ' ', '_'))]);

-- A cell's number, or NULL if it is none. It has a decimal point, and may have commas or spaces between its thousands, as a spreadsheet shows it.
CREATE OR REPLACE FUNCTION caravan_number AS (cell) ->
    if(
        match(cell, '^[-+]?(?:[1-9]\\d{0,2}(?:[, ]\\d{3})+|\\d*)(?:\\.\\d*)?(?:[eE][-+]?\\d{1,2})?$') AND match(cell, '^[^eE]*\\d'),
        toFloat64OrNull(replaceRegexpAll(cell, '[, ]', '')),
        NULL);

-- Whether a cell is one of the ways in which R, pandas and people write that a number is missing.
CREATE OR REPLACE FUNCTION caravan_is_missing AS (cell) -> lower(cell) IN ('na', 'n/a', 'nan', 'null', 'none', '-', '?');

-- An entity's cell in a column, or '' if it has none.
CREATE OR REPLACE FUNCTION caravan_column_cell AS (column_name, country, source, extra) ->
    multiIf(column_name = 'country', toString(country), column_name = 'source', toString(source), extra[column_name]);
