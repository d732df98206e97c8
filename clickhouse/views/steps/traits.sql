-- What is known of each spelling that a model was asked about in a task? A row per model, prompt set, type, culture, spelling and
-- corpus of its language ('' if there is none). What is not known is an empty array, or 0 tokens. counts and overlap_counts have an
-- element per counting rule, polysemous one per polysemy rule, and asked, hits and trials one per score.
-- Parameters: task, normalization, overlap_normalization.
SELECT
    model, prompt_set, s.type AS type, s.lang AS lang, is_reference, s.spelling_id AS spelling_id, c.corpus AS corpus,
    entities, asked, hits, trials,
    f.counts AS counts, f.corpus_words AS corpus_words, o.counts AS overlap_counts, o.corpus_words AS overlap_words, polysemous, n_tokens,
    toUInt8((empty(f.counts) OR f.corpus_complete) AND (empty(o.counts) OR o.corpus_complete)) AS corpus_complete
FROM
(
    SELECT
        model, prompt_set, type, is_reference, spelling_id, any(e.benchmark) AS benchmark, any(e.lang) AS lang,
        count() AS entities, sumForEach(e.asked) AS asked, sumForEach(e.hits) AS hits, sumForEach(e.trials) AS trials
    FROM scored_entities AS e
    WHERE task = {task:String} AND notEmpty(e.trials) AND NOT seen
    GROUP BY model, prompt_set, type, is_reference, spelling_id
) AS s
LEFT JOIN
(
    SELECT benchmark, lang, corpus FROM counted_corpora WHERE normalization = caravan_normalization({normalization:String}) AND corpus_lang = lang
) AS c ON c.benchmark = s.benchmark AND c.lang = s.lang
LEFT JOIN frequencies(normalization = {normalization:String}) AS f ON f.spelling_id = s.spelling_id AND f.corpus = c.corpus
LEFT JOIN overlaps(normalization = {overlap_normalization:String}) AS o ON o.spelling_id = s.spelling_id
LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
LEFT ANY JOIN spelling_tokens(task = {task:String}) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
