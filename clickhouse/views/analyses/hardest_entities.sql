-- Which entities fail most? One row for each of the "top" worst entities of each model, prompt set and language, the worst first, with its counts, tokens and replies.
-- value is hits over trials as a percentage: a record of these prompts, not an estimate. occurrences is by corpus, and has no corpus in which the spelling
-- was not looked for. passages is up to three that caravan find has drawn. Parameters: score, rule, normalization, polysemy, top.
WITH
    scored AS
    (
        SELECT *, 100 * hits / trials AS value, if(caravan_lower_is_better(caravan_score({score:String})), -value, value) AS ease,
            caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key
        FROM entity_scores
        WHERE score = caravan_score({score:String})
    ),
    -- As a value, this list is worked out only once. What is joined to the worst is first cut down to their spellings.
    (
        SELECT CAST((groupArray(entity_key), groupUniqArray(spelling_id)) AS Tuple(entities Array(UInt64), spellings Array(UInt64)))
        FROM (SELECT entity_key, spelling_id FROM scored ORDER BY ease, n DESC, entity_id LIMIT {top:UInt32} BY model, prompt_set, lang)
    ) AS chosen,
    worst AS (SELECT * FROM scored WHERE entity_key IN (SELECT arrayJoin(chosen.entities))),
    wanted AS (SELECT arrayJoin(chosen.spellings)),
    counts AS
    (
        SELECT count_key, CAST(arraySort(groupArray((toString(corpus), f.occurrences))) AS Map(String, UInt64)) AS occurrences
        FROM frequencies AS f
        WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule = caravan_rule({rule:String}) AND spelling_id IN wanted
        GROUP BY count_key
    ),
    flags AS
    (
        SELECT spelling_id, type, toNullable(p.polysemous) AS polysemous
        FROM spelling_polysemy AS p
        WHERE polysemy = caravan_polysemy({polysemy:String}) AND spelling_id IN wanted
    ),
    tokens AS
    (
        SELECT model, spelling_id, toNullable(toUInt64(t.n_tokens)) AS n_tokens, pieces
        FROM spelling_tokens AS t
        WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN wanted
    ),
    replied AS
    (
        SELECT entity_key, replies FROM asked_entities
        WHERE task = caravan_task(caravan_score({score:String})) AND NOT caravan_is_cbs(caravan_score({score:String})) AND spelling_id IN wanted
    ),
    examples AS
    (
        SELECT lang, text, groupArray(before) AS befores, groupArray(match) AS matches, groupArray(after) AS afters
        FROM (SELECT * FROM passages WHERE NOT draw > 3 ORDER BY normalization != {normalization:String}, draw, corpus LIMIT 3 BY lang, text)
        GROUP BY lang, text
    )
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, n, value, occurrences, polysemous, n_tokens, pieces, replies,
    -- A mark inside an Arabic word would break its letters apart, so the marks go round the whole word.
    arrayMap(
        (before, match, after) -> concat(
            replaceRegexpOne(concat(before, '⟦'), '([\\p{Arabic}\\pM]*)⟦$', '⟦\\1'),
            match,
            replaceRegexpOne(concat('⟧', after), '^⟧([\\p{Arabic}\\pM]*)', '\\1⟧')),
        befores, matches, afters) AS passages
FROM worst
LEFT JOIN counts USING (count_key)
LEFT JOIN flags USING (spelling_id, type)
LEFT JOIN tokens USING (model, spelling_id)
LEFT JOIN replied USING (entity_key)
LEFT JOIN examples USING (lang, text)
ORDER BY ease, n DESC, model, prompt_set, lang, entity_id
