-- One row per language and country that some prompt expects as its answer: the names that are right for it.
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
    caravan_names_of_country(arrayMap(entry -> (entry).code, arrayFilter(entry -> (entry).key = expected_key, known)), known) AS names_of_country
FROM (SELECT lang, expected, caravan_country_key_in(lang, expected) AS expected_key FROM asked) AS keyed
INNER JOIN known_names USING (lang)
