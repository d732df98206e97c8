-- One row per language and answer that some prompt expects, which is a country or a list of them: the names that are right for it.
-- This is no table: parsed_answers.sql has it pasted in.
WITH
    asked AS
    (
        SELECT DISTINCT CAST(lang AS String) AS lang, answer AS expected FROM answers WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM due)
    ),
    -- In a language count its own names, the English ones and the aliases.
    known_names AS
    (
        SELECT lang, caravan_with_aliases_in(lang, listed, aliases, countries) AS known
        FROM
        (
            SELECT asked_lang AS lang, groupUniqArray(caravan_country_entry(code, name, caravan_country_key_in(asked_lang, name))) AS listed
            FROM (SELECT DISTINCT lang AS asked_lang, caravan_base_language(lang) AS base_lang FROM asked) AS languages
            CROSS JOIN country_names AS n
            WHERE n.lang = 'en' OR n.lang = base_lang
            GROUP BY asked_lang
        ) AS by_language
        CROSS JOIN (SELECT groupArray(alias) AS aliases, groupArray(country) AS countries FROM country_aliases FINAL WHERE alias != '' AND country != '') AS added
    )
SELECT
    lang, expected,
    -- In a list, a country that is not known goes by its own spelling.
    arrayMap((key, name) -> caravan_country_entry(key, name, key), expected_keys, expected_names) AS as_spelt,
    arrayConcat(known, arrayFilter(entry -> length(expected_keys) > 1 AND NOT has((known).key, (entry).key), as_spelt)) AS entries,
    caravan_names_of_country(arrayMap(entry -> (entry).code, arrayFilter(entry -> has(expected_keys, (entry).key), entries)), entries) AS names_of_country
FROM (SELECT lang, expected, caravan_items(expected) AS expected_names, arrayMap(name -> caravan_country_key_in(lang, name), expected_names) AS expected_keys FROM asked) AS keyed
INNER JOIN known_names USING (lang)
