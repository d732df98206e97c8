-- Which entities fail most, with their counts, tokens and actual replies? The top worst of each model, prompt set and language, worst first.
-- value is hits over trials as a percentage: a record of these prompts, not an estimate. occurrences is by corpus, and has
-- none that the spelling was not looked for in. passages is up to three that caravan find has drawn. Parameters: score, rule, normalization, polysemy, top.
SELECT
    model, prompt_set, s.benchmark AS benchmark, entity_id, s.type AS type, culture, country, s.lang AS lang, s.text AS text, n, value, occurrences,
    if(empty(p.polysemous), NULL, p.polysemous[caravan_polysemy({polysemy:String})]) AS polysemous, nullIf(t.n_tokens, 0) AS n_tokens, pieces, replies, e.passages AS passages
FROM
(
    SELECT *, 100 * hits / trials AS value, if((SELECT better FROM chosen_score(score = {score:String})) = 'lower', -value, value) AS ease
    FROM entity_scores(score = {score:String})
    ORDER BY ease, n DESC, entity_id
    LIMIT {top:UInt32} BY model, prompt_set, lang
) AS s
LEFT JOIN
(
    SELECT spelling_id, CAST(arraySort(groupArray((toString(corpus), counts[caravan_rule_in(lang, {rule:String})]))) AS Map(String, UInt64)) AS occurrences
    FROM frequencies(normalization = {normalization:String})
    WHERE length(counts) >= caravan_rule_in(lang, {rule:String})
    GROUP BY spelling_id
) AS f ON f.spelling_id = s.spelling_id
LEFT JOIN spelling_polysemy AS p ON p.spelling_id = s.spelling_id AND p.type = s.type
LEFT ANY JOIN spelling_tokens(task = caravan_task({score:String})) AS t ON t.key = sipHash64(CAST(s.model AS String), s.spelling_id)
LEFT JOIN
(
    SELECT lang, text, groupArray(passage) AS passages
    FROM
    (
        -- A mark inside an Arabic word would break its letters apart.
        SELECT lang, text, concat(replaceRegexpOne(concat(before, '⟦'), '([\\p{Arabic}\\pM]*)⟦$', '⟦\\1'), match, replaceRegexpOne(concat('⟧', after), '^⟧([\\p{Arabic}\\pM]*)', '\\1⟧')) AS passage
        FROM passages
        WHERE draw <= 3
        ORDER BY normalization != caravan_normalization({normalization:String}), draw, corpus
        LIMIT 3 BY lang, text
    )
    GROUP BY lang, text
) AS e ON e.lang = s.lang AND e.text = s.text
ORDER BY ease, n DESC, model, prompt_set, lang, entity_id
