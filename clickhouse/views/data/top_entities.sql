-- Which are the most frequent entities of each type, culture and country, in each corpus (section 4.2)?
-- Spellings are ranked, ties by their least entity_id, and every entity with one of the top ones is here. One that never occurs is not.
-- Countries go by their country_aliases. polysemous is NULL without a lexicon. Parameters: rule, normalization, polysemy, top.
SELECT
    benchmark, corpus, type, culture, country, corpus_lang, spelling_id, occurrences, rank, entity_id,
    if(empty(p.polysemous), NULL, p.polysemous[caravan_polysemy({polysemy:String})]) AS polysemous, corpus_complete
FROM
(
    SELECT *, row_number() OVER (PARTITION BY benchmark, corpus, type, culture, country, corpus_lang ORDER BY occurrences DESC, arrayMin(ids)) AS rank
    FROM
    (
        SELECT
            e.benchmark AS benchmark, corpus, type, culture, if(a.country = '', e.country, a.country) AS country, e.lang AS corpus_lang, spelling_id,
            counts[caravan_rule({rule:String})] AS occurrences, corpus_complete, groupArray(entity_id) AS ids
        FROM (SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id FROM entities) AS e
        INNER JOIN frequencies(normalization = {normalization:String}) AS f USING (spelling_id)
        LEFT JOIN (SELECT alias, country FROM country_aliases FINAL) AS a ON a.alias = e.country
        WHERE occurrences > 0
        GROUP BY benchmark, corpus, type, culture, country, corpus_lang, spelling_id, occurrences, corpus_complete
    )
    QUALIFY rank <= {top:UInt32}
) AS ranked
LEFT JOIN spelling_polysemy AS p USING (spelling_id, type)
ARRAY JOIN ids AS entity_id
