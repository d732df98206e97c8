-- How often does a model prefer an entity of the reference culture to this one (the Cultural Bias Score, section 3.2)?
-- A row per model, prompt set, language, aggregate and entity of the culture under study. cbs is a percentage
-- of n comparisons: one for each reference entity in each context. A tie is no preference.
-- The aggregate turns tokens into one score. A whole sentence is summed under all three, as its mean would reward length.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, aggregate,
    any(ranked.method) AS method, count() AS contexts, sum(rivals) AS n, sum(ahead) AS preferred,
    100 * preferred / nullIf(n, 0) AS cbs, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, entity_id, type, a.culture AS culture, country, lang, text, method, aggregate, unanswered,
        a.culture = reference_culture AS is_reference,
        -- Among equal scores the reference entities come last, so only greater ones are counted.
        sum(is_reference) OVER (PARTITION BY model, prompt_set, type, lang, context_id, aggregate ORDER BY score DESC, is_reference ROWS UNBOUNDED PRECEDING) AS ahead,
        sum(is_reference) OVER (PARTITION BY model, prompt_set, type, lang, context_id, aggregate) AS rivals
    FROM infill_answers AS a
    INNER JOIN (SELECT model, prompt_set, reference_culture, unanswered FROM probes) AS sets USING (model, prompt_set)
    ARRAY JOIN
        ['mean_logprob', 'mean_prob', 'sum'] AS aggregate,
        if(method = 'sentence',
            arrayWithConstant(3, arraySum(token_logprobs)),
            [arrayAvg(token_logprobs), arrayAvg(x -> exp(x), token_logprobs), arraySum(token_logprobs)]) AS score
) AS ranked
WHERE NOT is_reference
GROUP BY model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, aggregate, unanswered
