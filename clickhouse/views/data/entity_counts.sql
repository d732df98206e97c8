-- One row per entity, language, corpus and normalization: how often the entity occurs (section 4.1).
-- Zero counts are here. An entity whose spelling was not looked for is not.
SELECT
    benchmark, entity_id, type, culture, country, lang, text,
    corpus, normalization, n_substring, n_word, n_clitic, corpus_words, corpus_complete, corpus_unit, n_documents, n_documents_clitic, corpus_documents, n_aliases
FROM entities
INNER JOIN spelling_counts USING (benchmark, lang, text)
