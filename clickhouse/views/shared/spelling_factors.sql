-- One row per model, prompt set, corpus, type, language, culture and spelling: its hits and trials, and its bin under each factor, which is NULL where it is not known.
-- column_names and column_levels have the benchmark's own factors. Parameters: score (not a CBS), rule, normalization, overlap_normalization, polysemy.
WITH
    scored AS
    (
        SELECT *, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key
        FROM spelling_scores
        WHERE score = caravan_score({score:String}) AND NOT caravan_is_cbs(score)
    )
SELECT
    model, prompt_set, type, lang, culture, corpus, spelling_id, n, hits, trials, frequency, polysemy, overlap, tokens, column_names, column_levels,
    ifNull(counts_complete, 1) AND ifNull(others_complete, 1) AS is_complete
FROM scored AS s
LEFT JOIN (SELECT benchmark, lang, corpus FROM counted_corpora WHERE corpus_lang = lang AND normalization = caravan_normalization({normalization:String})) AS c USING (benchmark, lang)
LEFT JOIN
(
    SELECT count_key, corpus, toNullable(caravan_bin(occurrences)) AS frequency, toNullable(corpus_complete) AS counts_complete
    FROM frequencies
    WHERE is_own_language = 1 AND normalization = {normalization:String} AND rule = caravan_rule({rule:String})
) AS f USING (count_key, corpus)
LEFT JOIN
(
    SELECT spelling_id, type, toNullable(toInt8(polysemous)) AS polysemy FROM spelling_polysemy AS p WHERE p.polysemy = caravan_polysemy({polysemy:String})
) AS p USING (spelling_id, type)
LEFT JOIN
(
    SELECT count_key, toNullable(caravan_bin(occurrences)) AS overlap, toNullable(corpus_complete) AS others_complete
    FROM overlaps
    WHERE normalization = caravan_normalization({overlap_normalization:String}) AND rule = {rule:String}
) AS o USING (count_key)
LEFT JOIN
(
    SELECT model, spelling_id, toNullable(toInt8(caravan_token_bin(n_tokens))) AS tokens
    FROM spelling_tokens
    WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN (SELECT spelling_id FROM scored)
) AS t USING (model, spelling_id)
LEFT JOIN
(
    -- Spellings share a bin if their entities have the same levels.
    SELECT spelling_id, type, groupArray(toString(name)) AS column_names, groupArray(bin) AS column_levels
    FROM (SELECT spelling_id, type, name, toInt64(sumDistinct(sipHash64(level))) AS bin FROM entity_levels WHERE is_factor GROUP BY ALL ORDER BY name)
    GROUP BY spelling_id, type
) AS own_factors USING (spelling_id, type)
