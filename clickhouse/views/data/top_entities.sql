-- One row per corpus and entity that has one of the most frequent spellings of its type, culture and country there (section 4.2).
-- Spellings are ranked, and a tie goes to the one with the least entity_id. One that never occurs is left out. Countries go by their country_aliases.
-- polysemous is NULL without a word list. Parameters: rule, normalization, polysemy, top.
SELECT benchmark, corpus, type, culture, country, lang AS corpus_lang, spelling_id, occurrences, rank, entity_id, polysemous, corpus_complete
FROM frequent_entities(rule = {rule:String}, normalization = {normalization:String}, polysemy = {polysemy:String}, top = {top:UInt32})
WHERE is_own_language
