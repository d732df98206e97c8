-- Which are the most frequent entities of each type, culture and country, in each corpus (section 4.2)?
-- Spellings are ranked, ties by their least entity_id, and every entity with one of the top ones is here. One that never occurs is not.
-- Countries go by their country_aliases. polysemous is NULL without a lexicon. Parameters: rule, normalization, polysemy, top.
SELECT
    benchmark, corpus, type, culture, country, ranked.lang AS corpus_lang, spelling_id, occurrences, rank, entity_id,
    if(empty(p.polysemous), NULL, p.polysemous[caravan_polysemy({polysemy:String})]) AS polysemous, corpus_complete
FROM top_spellings(rule = {rule:String}, normalization = {normalization:String}, top = {top:UInt32}, any_language = 0) AS ranked
LEFT JOIN spelling_polysemy AS p USING (spelling_id, type)
ARRAY JOIN ids AS entity_id
