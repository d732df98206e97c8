-- Each of these turns a parameter into its number or name, and a misspelt one into an error.
CREATE OR REPLACE FUNCTION caravan_rule AS (name) -> toUInt8(CAST(name AS Enum8('word' = 1, 'clitic' = 2, 'substring' = 3, 'documents' = 4, 'default' = 5)));

-- The default is each language's own.
CREATE OR REPLACE FUNCTION caravan_rule_in AS (lang, name) -> if(caravan_rule(name) = 5, caravan_default_rule(lang), caravan_rule(name));

-- The rule documents takes those with clitics, unless the language's own rule is word.
CREATE OR REPLACE FUNCTION caravan_documents AS (lang, by_word, by_clitic) -> if(caravan_default_rule(lang) = 1, by_word, by_clitic);

CREATE OR REPLACE FUNCTION caravan_polysemy AS (name) -> toUInt8(CAST(name AS Enum8('default' = 1, 'exact' = 2, 'any' = 3)));

CREATE OR REPLACE FUNCTION caravan_normalization AS (name) -> toString(CAST(name AS Enum8('none' = 1, 'fold' = 2)));

-- A score parameter is TASK.SCORE. These give its two parts.
CREATE OR REPLACE FUNCTION caravan_task AS (name) -> splitByChar('.', caravan_qualified(name))[1];

CREATE OR REPLACE FUNCTION caravan_score AS (name) -> splitByChar('.', caravan_qualified(name))[2];

-- A search's counts are kept as those of a benchmark, whose name is a tab and the search's id.
CREATE OR REPLACE FUNCTION caravan_is_search AS (benchmark) -> startsWith(benchmark, '\t');
