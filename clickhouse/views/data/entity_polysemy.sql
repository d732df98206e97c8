-- Is each entity also an ordinary word? A row per entity, language with a lexicon, and rule; spelling_polysemy has the rules.
SELECT benchmark, entity_id, type, culture, country, lang, text, polysemy, flag AS polysemous
FROM (SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id FROM entities) AS e
INNER JOIN spelling_polysemy AS p USING (spelling_id, type)
ARRAY JOIN ['default', 'exact', 'any'] AS polysemy, p.polysemous AS flag
