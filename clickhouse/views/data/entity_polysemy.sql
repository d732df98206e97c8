-- One row per entity, language that has a word list, and polysemy rule: whether the entity is also an ordinary word. spelling_polysemy has the rules.
SELECT benchmark, entity_id, type, culture, country, lang, text, polysemy, polysemous
FROM (SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id FROM entities) AS e
INNER JOIN spelling_polysemy USING (spelling_id, type)
