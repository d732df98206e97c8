-- Which are the most frequent spellings of each type, culture and country, in each corpus? ids is the entities that have one, and
-- the least of them breaks a tie. Parameters: rule, normalization, top, and any_language, which takes in the corpora of other languages.
SELECT *, row_number() OVER (PARTITION BY benchmark, corpus, type, culture, country, lang ORDER BY occurrences DESC, arrayMin(ids)) AS rank
FROM
(
    SELECT
        e.benchmark AS benchmark, corpus, type, culture, if(a.country = '', e.country, a.country) AS country, e.lang AS lang, spelling_id,
        occurrences, corpus_complete, groupArray(entity_id) AS ids
    FROM (SELECT *, caravan_spelling_id(benchmark, lang, text) AS spelling_id FROM entities) AS e
    INNER JOIN
    (
        SELECT caravan_spelling_id(benchmark, lang, text) AS spelling_id, corpus, occurrences, complete AS corpus_complete
        FROM (SELECT * FROM counted_corpora WHERE normalization = caravan_normalization({normalization:String}) AND ({any_language:UInt8} OR corpus_lang = lang))
        ARRAY JOIN text, [n_word, n_clitic, n_substring, n_documents][caravan_rule_in(lang, {rule:String})] AS occurrences
        WHERE occurrences > 0
    ) AS f USING (spelling_id)
    LEFT JOIN (SELECT alias, country FROM country_aliases FINAL) AS a ON a.alias = e.country
    GROUP BY benchmark, corpus, type, culture, country, lang, spelling_id, occurrences, corpus_complete
)
QUALIFY rank <= {top:UInt32}
