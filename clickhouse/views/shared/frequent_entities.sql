-- One row per corpus, of any language, and entity that has one of the most frequent spellings of its type, culture and country there.
-- Spellings are ranked, and a tie goes to the one with the least entity_id. One that never occurs is left out. Countries go by their country_aliases,
-- and an entity with a list of countries is ranked in each.
-- polysemous is NULL without a word list. Parameters: rule, normalization, polysemy, top.
WITH
    counted AS
    (
        SELECT
            e.benchmark AS benchmark, corpus, is_own_language, type, culture, if(a.country = '', e.country, a.country) AS country, lang, spelling_id,
            occurrences, corpus_complete, groupArray(entity_id) AS entity_ids
        FROM
        (
            SELECT
                * REPLACE (arrayJoin(caravan_items(country)) AS country), caravan_spelling_id(benchmark, lang, text) AS spelling_id,
                caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key
            FROM entities
        ) AS e
        INNER JOIN
        (
            SELECT count_key, corpus, is_own_language, occurrences, corpus_complete
            FROM frequencies
            WHERE normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String}) AND occurrences > 0
        ) AS f USING (count_key)
        LEFT JOIN (SELECT alias, country FROM country_aliases FINAL) AS a ON a.alias = e.country
        GROUP BY benchmark, corpus, is_own_language, type, culture, country, lang, spelling_id, occurrences, corpus_complete
    ),
    ranked AS
    (
        SELECT *, row_number() OVER (PARTITION BY benchmark, corpus, type, culture, country, lang ORDER BY occurrences DESC, arrayMin(entity_ids)) AS rank
        FROM counted
        QUALIFY rank <= {top:UInt32}
    )
SELECT benchmark, corpus, is_own_language, type, culture, country, lang, spelling_id, occurrences, rank, entity_id, polysemous, corpus_complete
FROM ranked
LEFT JOIN
(
    SELECT spelling_id, type, toNullable(p.polysemous) AS polysemous FROM spelling_polysemy AS p WHERE polysemy = caravan_polysemy({polysemy:String})
) AS flags USING (spelling_id, type)
ARRAY JOIN entity_ids AS entity_id
