-- One row per spelling that has aliases: those of all the entities that are spelt so. checksum stands for all the aliases of a benchmark's language, and the rule that they are counted by.
SELECT
    benchmark, lang, text, arraySort(groupUniqArrayArray(caravan_aliases_in(lang, extra))) AS aliases,
    sum(sipHash64(text, aliases, caravan_default_rule(lang))) OVER (PARTITION BY benchmark, lang) AS checksum
FROM (SELECT benchmark, entity_id, lang, text FROM entities) AS spelt
INNER JOIN
(
    SELECT benchmark, id AS entity_id, extra FROM extra_columns WHERE arrayExists(name -> startsWith(name, 'aliases_'), mapKeys(extra))
) AS aliased USING (benchmark, entity_id)
GROUP BY benchmark, lang, text
HAVING notEmpty(aliases)
