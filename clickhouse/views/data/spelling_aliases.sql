-- One row per spelling that has aliases: those of all the entities that are spelt so. checksum stands for all the aliases of a benchmark's language, and the rule that they are counted by.
SELECT
    benchmark, lang, text, arraySort(groupUniqArrayArray(e.aliases)) AS aliases,
    sum(sipHash64(text, aliases, caravan_default_rule(lang))) OVER (PARTITION BY benchmark, lang) AS checksum
FROM entity_extras AS e
WHERE notEmpty(e.aliases) AND (benchmark, version) IN (SELECT benchmark, version FROM benchmarks)
GROUP BY benchmark, lang, text
