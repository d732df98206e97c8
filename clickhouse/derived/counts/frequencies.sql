-- One row per corpus, normalization, counting rule and spelling that was looked for: how often it occurs.
-- The rule 'default' repeats the language's own. counted_corpora says which rules a corpus has.
-- Under a rule of pairs, a spelling has a row for each type and culture, with the largest count among the pairs of its entities there.
CREATE TABLE frequencies
(
    benchmark       LowCardinality(String),
    corpus          LowCardinality(String),
    lang            LowCardinality(String),
    is_own_language UInt8,                  -- The corpus is in the language of the spellings.
    normalization   LowCardinality(String),
    rule            LowCardinality(String),
    spelling_id     UInt64,
    count_key       UInt64,                 -- What to join on: see caravan_count_key.
    occurrences     UInt64 CODEC(T64, LZ4),
    corpus_words    UInt64,                 -- 0 if it is not known.
    corpus_complete UInt8
)
ORDER BY (normalization, rule, is_own_language, corpus);

INSERT INTO frequencies
WITH
    totals AS
    (
        SELECT corpus, benchmark, lang, normalization, text, n_word, n_clitic, n_substring, n_documents, n_documents_clitic
        FROM current_totals
        WHERE (corpus, benchmark, lang, normalization) IN (SELECT corpus, benchmark, lang, normalization FROM due)
    ),
    by_rule AS
    (
        SELECT
            unit, benchmark, corpus, lang, corpus_lang = lang AS is_own_language, normalization, rule, words AS corpus_words, complete AS corpus_complete,
            spelling_ids, dictionary, checksum, has(rules, 'aliases') AS has_aliases,
            multiIf(
                counted_as = 'word', n_word,
                counted_as = 'clitic', n_clitic,
                counted_as = 'substring', n_substring,
                own_rule = 'word', n_documents,
                n_documents_clitic) AS counts,
            if(rule = 'default', own_rule, rule) AS counted_as
        FROM
        (
            SELECT *, caravan_default_rule(lang) AS own_rule, arrayMap(spelling -> caravan_spelling_id(benchmark, lang, spelling), text) AS spelling_ids
            FROM totals
        ) AS spelt
        INNER JOIN counted_corpora USING (corpus, benchmark, lang, normalization)
        ARRAY JOIN ['default', 'word', 'clitic', 'substring', 'documents'] AS rule
        WHERE has(rules, rule)
    ),
    by_spelling AS (SELECT * EXCEPT (spelling_ids, counts), spelling_id, occurrences FROM by_rule ARRAY JOIN spelling_ids AS spelling_id, counts AS occurrences),

    -- A spelling that has aliases is a weighted sum of terms. Any other is its own only term.
    weighted_terms AS
    (
        SELECT unit, caravan_spelling_id(benchmark, lang, text) AS name_id, caravan_spelling_id(benchmark, lang, term) AS spelling_id, weight
        FROM (SELECT benchmark, toString(dictionary) AS dictionary, checksum, text, term, weight FROM alias_terms FINAL) AS stored
        INNER JOIN counted_corpora USING (benchmark, dictionary, checksum)
    ),
    terms AS
    (
        SELECT * FROM weighted_terms
        UNION ALL
        SELECT unit, spelling_id, spelling_id, 1
        FROM (SELECT benchmark, lang, caravan_spelling_id(benchmark, lang, arrayJoin(text)) AS spelling_id, corpus, normalization FROM totals) AS looked_for
        INNER JOIN (SELECT * FROM counted_corpora WHERE has(rules, 'aliases')) AS aliased USING (corpus, benchmark, lang, normalization)
        WHERE (unit, spelling_id) NOT IN (SELECT unit, name_id FROM weighted_terms)
    ),

    -- An entity has a count of pairs if all its pairs were looked for, as in pair_counts.
    paired AS (SELECT * FROM counted_corpora WHERE paired_column != ''),
    sought AS
    (
        SELECT unit, caravan_spelling_id(benchmark, lang, text) AS spelling_id, type, culture, caravan_column_cell(paired_column, country, source, extra) AS cell
        FROM entities
        INNER JOIN paired USING (benchmark, lang)
        LEFT JOIN (SELECT benchmark, id AS entity_id, extra FROM extra_columns WHERE benchmark IN (SELECT benchmark FROM due)) AS extras USING (benchmark, entity_id)
        WHERE (pairing, caravan_cell_id(text, cell)) IN (SELECT pairing, arrayJoin(cells) FROM pairings WHERE pairing IN (SELECT pairing FROM paired))
    ),
    -- Of millions of pairs, few occur. So a cell is read only if its spelling has such a pair.
    occurring AS
    (
        SELECT
            sipHash64(corpus, benchmark, lang, normalization) AS unit, caravan_spelling_id(benchmark, lang, pair_text) AS spelling_id, groupArray(pair_other) AS others,
            groupArray([pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases]) AS counts
        FROM current_totals
        ARRAY JOIN pair_text, pair_other, pair_documents, pair_sentences, pair_documents_aliases, pair_sentences_aliases
        WHERE corpus IN (SELECT corpus FROM due)
        GROUP BY unit, spelling_id
    ),
    largest AS
    (
        SELECT
            unit, spelling_id, type, culture,
            arrayResize(maxForEachArray(arrayFilter((n, other) -> has(items, other), counts, others)), 4) AS largest_counts
        FROM (SELECT *, caravan_items(if(empty(others), '', cell)) AS items FROM sought LEFT JOIN occurring USING (unit, spelling_id))
        GROUP BY unit, spelling_id, type, culture
    )
SELECT unit, benchmark, corpus, lang, is_own_language, normalization, rule, spelling_id, spelling_id AS count_key, occurrences, corpus_words, corpus_complete
FROM by_spelling
{{- if exists "counted_corpora WHERE has(rules, 'aliases')"}}
UNION ALL
SELECT
    unit, benchmark, corpus, lang, is_own_language, normalization, 'aliases', name_id, name_id,
    toUInt64(greatest(0, sum(weight * toInt64(occurrences)))), corpus_words, corpus_complete
FROM (SELECT * FROM by_spelling WHERE rule = 'default' AND has_aliases) AS counted
INNER JOIN terms USING (unit, spelling_id)
GROUP BY unit, benchmark, corpus, lang, is_own_language, normalization, name_id, corpus_words, corpus_complete
{{- end}}
{{- if exists "counted_corpora WHERE paired_column != ''"}}
UNION ALL
SELECT
    unit, benchmark, corpus, lang, corpus_lang = lang, normalization, rule, spelling_id, caravan_count_key(rule, spelling_id, type, culture),
    occurrences, words, complete
FROM largest
INNER JOIN paired USING (unit)
ARRAY JOIN ['pairs', 'pair_sentences', 'pairs_aliases', 'pair_sentences_aliases'] AS rule, largest_counts AS occurrences
WHERE has(rules, rule)
{{- end}}
