-- One row per benchmark, language, corpus and distinct way to measure the factors: which settings of explained_gaps come to that.
-- Many settings come to the same, as every polysemy rule does in a language with no word list. Each of these rows is one regression.
CREATE TEMPORARY TABLE factor_choices AS
WITH
    settings AS
    (
        SELECT benchmark, lang, factors, rule, normalization, overlap_normalization, polysemy, caravan_rule_in(lang, rule) AS counted_as
        FROM (SELECT DISTINCT toString(benchmark) AS benchmark, arrayJoin(languages) AS lang, factors FROM due)
        ARRAY JOIN ['default', 'word', 'clitic', 'substring', 'documents', 'aliases', 'pairs', 'pair_sentences', 'pairs_aliases', 'pair_sentences_aliases'] AS rule
        ARRAY JOIN ['none', 'fold'] AS normalization
        ARRAY JOIN ['none', 'fold'] AS overlap_normalization
        ARRAY JOIN ['default', 'exact', 'any'] AS polysemy
    ),
    own_corpora AS
    (
        SELECT benchmark, lang, normalization, corpus, complete, rules, size_order = min(size_order) OVER (PARTITION BY benchmark, lang, normalization) AS is_largest
        FROM counted_corpora
        WHERE corpus_lang = lang
    ),
    other_corpora AS
    (
        SELECT
            benchmark, lang, normalization AS overlap_normalization, count() AS others, min(complete) AS others_complete,
            groupArrayIntersect(rules) AS others_rules
        FROM counted_corpora
        WHERE corpus_lang != lang
        GROUP BY benchmark, lang, normalization
    ),
    choices AS
    (
        SELECT
            benchmark, lang, corpus, rule, normalization, overlap_normalization, polysemy, corpus = '' OR is_largest AS is_main,
            (corpus = '' OR complete) AND (others = 0 OR others_complete) AS corpus_complete,
            mapConcat(mapFromArrays(factors, arrayMap(factor -> toString(('column', factor)), factors)), map(
                'frequency', if(has(rules, rule), toString(('frequency', corpus, normalization, counted_as)), ''),
                'polysemy', if(lang IN (SELECT lang FROM lexicons), toString(('polysemy', polysemy)), ''),
                'overlap', if(has(others_rules, rule), toString(('overlap', overlap_normalization, counted_as)), ''),
                'tokens', 'tokens',
                'words', 'words')) AS ways
        FROM settings
        LEFT JOIN own_corpora USING (benchmark, lang, normalization)
        LEFT JOIN other_corpora USING (benchmark, lang, overlap_normalization)
    )
SELECT
    cityHash64(benchmark, lang, corpus, is_main, corpus_complete, toString(ways)) AS choice, benchmark, lang, corpus, is_main, corpus_complete, ways,
    groupArray(caravan_settings(rule, normalization, overlap_normalization, polysemy)) AS settings
FROM choices
GROUP BY benchmark, lang, corpus, is_main, corpus_complete, ways
