-- In how many comparisons does a reference entity beat each entity, in the open sets that ask for likelihood? Read rankings, which has sealed sets too.
-- The aggregate turns tokens into one score.
-- rival_hits and rival_trials are the same comparisons by reference spelling, for the interval. Beyond 50 spellings, they share places.
SELECT
    basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id, any(ranked.method) AS method, count() AS contexts,
    arraySum(rival_trials) AS n, arraySum(rival_hits) AS preferred,
    sumForEach(ahead) AS rival_hits, sumForEach(rivals) AS rival_trials
FROM
(
    SELECT
        basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, method, is_reference, rivals,
        -- Among equal scores the reference entities come last, so only greater ones are counted.
        sumForEach(arrayResize(mark, length(rivals)))
            OVER (PARTITION BY model, prompt_set, type, lang, context_id, aggregate ORDER BY score DESC, is_reference ROWS UNBOUNDED PRECEDING) AS ahead
    FROM
    (
        SELECT *, sumForEach(mark) OVER (PARTITION BY model, prompt_set, type, lang, context_id) AS rivals
        FROM
        (
            SELECT
                basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id, stated_method AS method, token_logprobs,
                (prompt_set, culture) IN (SELECT prompt_set, reference_culture FROM prompt_sets) AS is_reference,
                (dense_rank() OVER (PARTITION BY model, prompt_set, type, lang, culture ORDER BY sipHash64(text)) - 1) % 50 AS place,
                arrayMap(i -> i = place, range(if(is_reference, place + 1, 0))) AS mark
            FROM open_answers
            WHERE ask = 'likelihood' AND prompt_set NOT IN set_aside
        )
    )
    ARRAY JOIN
        ['mean_logprob', 'mean_prob', 'sum'] AS aggregate,
        caravan_likelihoods(token_logprobs, method) AS score
) AS ranked
WHERE NOT is_reference
GROUP BY basis, task, aggregate, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text
