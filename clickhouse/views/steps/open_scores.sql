-- What do the grades of each open set add up to, for each entity and language? Read scored_entities, which has sealed sets too.
-- asked, hits and trials have an element for each of the task's scores. replies is up to five distinct ones, the wrong ones first.
SELECT
    basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text,
    caravan_spelling_id(benchmark, lang, text) AS spelling_id,
    toUInt8((prompt_set, culture) IN (SELECT prompt_set, reference_culture FROM prompt_sets)) AS is_reference,
    caravan_seen_key(if(task IN (SELECT task FROM tasks WHERE ask = 'tag'), text, '')) AS seen_key,
    countIf(finish_reason = 'length') AS cut_off,
    arrayMap(shown -> shown.2, arraySlice(arraySort(groupUniqArray((on_target, reply))), 1, 5)) AS replies,
    sumForEach(arrayMap(weight -> weight > 0, g.trials)) AS asked, sumForEach(g.hits) AS hits, sumForEach(g.trials) AS trials
FROM
(
    SELECT * FROM grade_rows FINAL WHERE basis IN (SELECT basis FROM bases) AND (model, prompt_set) IN (SELECT model, prompt_set FROM open_sets)
    UNION ALL
    SELECT * FROM live_grades
) AS g
GROUP BY basis, task, model, prompt_set, benchmark, entity_id, type, culture, country, lang, text
