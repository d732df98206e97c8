-- In how many comparisons does a reference entity beat each entity, in the open sets that ask for likelihood? Read rankings, which has sealed sets too.
-- The aggregate turns tokens into one score.
-- rival_hits and rival_trials are the same comparisons by reference spelling, for the interval. Beyond 50 spellings, they share places.
SELECT
    basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id, any(ranked.method) AS method, count() AS contexts,
    arraySum(rival_trials) AS n, arraySum(rival_hits) AS preferred,
    arrayResize(sumForEach(ahead), length(rival_trials)) AS rival_hits,
    arrayResize(sumForEach(rivals), arrayLastIndex(x -> x > 0, sumForEach(rivals))) AS rival_trials
FROM
(
    -- Among equal scores the reference entities come last, so only greater ones are counted. Both windows follow one sort, which no array goes through.
    SELECT
        basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, method, is_reference,
        countResample(0, 50, 1)(place) OVER (in_context ROWS UNBOUNDED PRECEDING) AS ahead,
        countResample(0, 50, 1)(place) OVER (in_context ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS rivals
    FROM
    (
        SELECT
            basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, method, scores, is_reference,
            toUInt8(if(is_reference, (dense_rank() OVER (PARTITION BY model, prompt_set, type, lang, culture ORDER BY sipHash64(text)) - 1) % 50, 50)) AS place
        FROM
        (
            SELECT
                basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, stated_method AS method,
                caravan_likelihoods(token_logprobs, stated_method) AS scores, (prompt_set, culture) IN (SELECT prompt_set, reference_culture FROM prompt_sets) AS is_reference
            FROM open_answers
            WHERE ask = 'likelihood' AND prompt_set NOT IN set_aside
        )
    )
    ARRAY JOIN ['mean_logprob', 'mean_prob', 'sum'] AS aggregate, scores AS score
    WINDOW in_context AS (PARTITION BY model, prompt_set, type, lang, context_id, aggregate ORDER BY score DESC, is_reference)
) AS ranked
WHERE NOT is_reference
GROUP BY basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text
