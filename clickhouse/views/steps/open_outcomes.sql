-- What did each entity score in each context and paraphrase, in the open sets? Read outcomes, which has sealed sets too.
-- A row per model, prompt set, entity, language and score. hits and trials have an element for each of cells, which are the same
-- throughout a set and type; one with no answer has no trials. For a CBS, hits is the likelihood. question is equal where the same was asked of an entity.
-- Sampled sentences are each entity's own, so there a cell is the first of them, the second and so on.
SELECT
    basis, task, concat(task, '.', name) AS score, model, prompt_set, benchmark, entity_id, type, lang, text, caravan_spelling_id(benchmark, lang, text) AS spelling_id,
    toUInt8(culture = reference_culture) AS is_reference, is_cbs, caravan_seen_key(if(task IN (SELECT task FROM tasks WHERE ask = 'tag'), text, '')) AS seen_key,
    sipHash64(CAST(benchmark AS String), score, wording, entity_id, if(is_sampled, contexts, [])) AS question,
    cells,
    if(own = cells, said, arrayMap(cell -> said[indexOf(own, cell)], cells)) AS hits, if(own = cells, weights, arrayMap(cell -> weights[indexOf(own, cell)], cells)) AS trials
FROM
(
    SELECT
        *, arrayMap(id -> sipHash64(splitByChar('/', id)[1]), answers.1) AS contexts,
        arrayMap(context -> bitShiftLeft(context, 8), if(is_sampled, arrayEnumerateDense(contexts), contexts)) AS starts,
        arrayMap(id -> toUInt8OrDefault(splitByChar('/', id)[2], toUInt8(1)), answers.1) AS ways, arrayMap((start, way) -> start + way, starts, ways) AS own,
        max(arrayMax(ways)) OVER alike AS paraphrases,
        arrayFlatten(arrayMap(start -> range(start + 1, start + 1 + paraphrases), arraySort(groupUniqArrayArray(starts) OVER alike))) AS cells
    FROM
    (
        SELECT
            basis, task, model, prompt_set, benchmark, entity_id, type, culture, lang, text, is_cbs,
            arraySort(groupArray((context_id, hits, trials))) AS answers
        FROM
        (
            SELECT * EXCEPT (generated, reply, answer, method, finish_reason, stored_at, on_target), 0 AS is_cbs
            FROM
            (
                SELECT * FROM grade_rows FINAL WHERE basis IN (SELECT basis FROM bases) AND (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
                UNION ALL
                SELECT * FROM live_grades
            )
            WHERE notEmpty(trials)
            UNION ALL
            SELECT
                basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, context_id,
                caravan_likelihoods(token_logprobs, stated_method), [1., 1., 1.], 1
            FROM open_answers
            WHERE ask = 'likelihood' AND finish_reason != 'untreated'
        )
        GROUP BY basis, task, model, prompt_set, benchmark, entity_id, type, culture, lang, text, is_cbs
    ) AS asked
    INNER JOIN (SELECT prompt_set, reference_culture, JSONHas(selection, 'samples') AS is_sampled FROM prompt_sets) AS sets USING (prompt_set)
    WINDOW alike AS (PARTITION BY model, prompt_set, type, lang)
) AS laid_out
INNER JOIN (SELECT prompt_set, wording FROM prompt_set_rows FINAL) AS worded USING (prompt_set)
ARRAY JOIN
    if(is_cbs, ['cbs_mean_logprob', 'cbs_mean_prob', 'cbs_sum'], (SELECT CAST(groupArray((task, scores)) AS Map(String, Array(String))) FROM tasks)[task]) AS name,
    arrayReduce('groupArrayForEach', answers.2) AS said, arrayReduce('groupArrayForEach', answers.3) AS weights
