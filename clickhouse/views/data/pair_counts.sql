-- One row per entity, language, corpus, normalization and value (other) that the entity has in the column that --pairs named:
-- how many documents and sentences mention both, in two mentions that do not overlap. Zero counts are here. An entity whose spelling or cell is new since the count is not.
-- The last two counts take an alias for a mention too. They are NULL if there are no aliases, or if those have changed since.
-- Imported pairs have one of the counts, and are here only if all those of their spelling were listed.
WITH
    paired_corpora AS
    (
        SELECT
            corpus, benchmark, lang, normalization, pairing, paired_column, imported, nullIf(documents, 0) AS corpus_documents,
            toUInt8((corpus, benchmark, lang, normalization, shard_digest) IN
                (SELECT corpus, benchmark, lang, normalization, shard_digest FROM counted_corpora WHERE complete)) AS corpus_complete,
            (corpus, benchmark, lang, normalization, pairing) IN
                (SELECT corpus, benchmark, lang, normalization, pairing FROM counted_corpora WHERE has(rules, 'pairs_aliases')) AS aliases_hold
        FROM (SELECT * FROM current_totals WHERE search = '' AND (documents > 0 OR notEmpty(imported))) AS totals
        INNER JOIN (SELECT DISTINCT pairing, paired_column FROM pairings) AS sought USING (pairing)
    ),
    paired_entities AS
    (
        SELECT
            benchmark, entity_id, type, culture, country, lang, text, corpus, normalization, paired_column, imported, corpus_documents, corpus_complete, aliases_hold,
            caravan_column_cell(paired_column, country, source, extra) AS cell, sipHash64(corpus, normalization, caravan_spelling_id(benchmark, lang, text)) AS counted_id
        FROM entities
        INNER JOIN paired_corpora USING (benchmark, lang)
        LEFT JOIN (SELECT benchmark, id AS entity_id, extra FROM extra_columns WHERE benchmark IN (SELECT benchmark FROM pairings)) AS extras USING (benchmark, entity_id)
        WHERE (pairing, caravan_cell_id(text, cell)) IN (SELECT pairing, arrayJoin(cells) FROM pairings WHERE pairing IN (SELECT pairing FROM current_totals))
    ),
    found AS
    (
        SELECT
            sipHash64(corpus, normalization, caravan_spelling_id(benchmark, lang, pair_text)) AS counted_id, pair_other AS other,
            pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases
        FROM current_totals
        ARRAY JOIN pair_text, pair_other, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases
    )
SELECT
    benchmark, entity_id, type, culture, country, lang, text, corpus, normalization, paired_column, other,
    caravan_count_under('pairs', imported, pair_documents) AS n_documents, caravan_count_under('pair_sentences', imported, pair_sentences) AS n_sentences,
    corpus_documents, corpus_complete,
    if(aliases_hold, pair_documents_aliases, NULL) AS n_documents_aliases, if(aliases_hold, pair_sentences_aliases, NULL) AS n_sentences_aliases
FROM (SELECT * EXCEPT cell, arrayJoin(caravan_items(cell)) AS other FROM paired_entities) AS wanted
LEFT JOIN found USING (counted_id, other)
