-- Does a finding hold under the other counting, scoring and polysemy rules, and with repeated spellings merged?
-- A row per model, prompt set, corpus, type, language, finding and variant. A variant changes one rule of the parameters, and is
-- here if the finding depends on that rule. difference is how many points worse the finding's group does than the rest:
--   gap        the culture under study, against the reference culture
--   frequency  its entities that occur 10 times per million words or more
--   polysemy   its polysemous entities
--   overlap    its entities that occur once per million words or more in other languages
--   tokens     its one-token entities
-- verdict is the sign that the interval supports, or 0; holds says that it is the same as under the parameters.
-- Parameters: score (of QA or NER), rule, normalization, overlap_normalization, polysemy.
WITH
    if(caravan_score({score:String}) = 4, 1, caravan_score({score:String})) AS s0, caravan_rule({rule:String}) AS r0, caravan_polysemy({polysemy:String}) AS p0,
    -- A variant is its name, which moments it takes, its counting rule and its polysemy rule.
    arrayConcat(
        [('as given', s0, r0, p0), ('spellings merged', 4, r0, p0)],
        arrayMap(i -> (concat('score = ', ['exact', 'lenient', 'contains'][i]), i, r0, p0), arrayFilter(i -> i != s0 AND {score:String} != 'f1', [1, 2, 3])),
        arrayMap(i -> (concat('rule = ', ['word', 'clitic', 'substring'][i]), s0, i, p0), arrayFilter(i -> i != r0, [1, 2, 3])),
        arrayMap(i -> (concat('polysemy = ', ['default', 'exact', 'any'][i]), s0, r0, i), arrayFilter(i -> i != p0, [1, 2, 3]))) AS variants
SELECT
    model, prompt_set, benchmark, corpus, type, lang, finding, variant,
    toUInt64(a[7]) AS n, toUInt64(a[1]) AS spellings, toUInt64(b[7]) AS rest_n, toUInt64(b[1]) AS rest_spellings,
    (caravan_difference(caravan_estimate(b), caravan_estimate(a)) AS d)[1] AS difference, d[2] AS low, d[3] AS high,
    toInt8(ifNull((low > 0) - (high < 0), 0)) AS verdict,
    toUInt8(verdict = sumIf(verdict, variant = 'as given') OVER (PARTITION BY model, prompt_set, corpus, type, lang, finding)) AS holds,
    caravan_thin(least(a[1], b[1])) AS thin, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, corpus, type, lang, ['gap', 'frequency', 'polysemy', 'overlap', 'tokens'][f] AS finding, v.1 AS variant, min(complete) AS corpus_complete,
        sumForEachIf(moments[v.2], side = 2) AS a, sumForEachIf(moments[v.2], side = 1) AS b
    FROM
    (
        SELECT
            model, prompt_set, corpus, type, lang, is_reference, min(corpus_complete) AS complete,
            -- A digit per rule: 0 for unknown, 1 for the rest, and 2 for the finding's group.
            notEmpty(counts) * (111 + arraySum((c, digit) -> digit * (c > 0 AND c * 100000 >= corpus_words), arrayResize(counts, 3), [1, 10, 100])) AS frequent,
            notEmpty(polysemous) * (111 + polysemous[1] + 10 * polysemous[2] + 100 * polysemous[3]) AS ordinary,
            notEmpty(overlap_counts) * (111 + arraySum((c, digit) -> digit * (c > 0 AND c * 1000000 >= overlap_words), arrayResize(overlap_counts, 3), [1, 10, 100])) AS overlapping,
            (n_tokens > 0) + (n_tokens = 1) AS single,
            [caravan_moments(hits_1, trials, n), caravan_moments(hits_2, trials, n), caravan_moments(hits_3, trials, n),
                caravan_moments([hits_1, hits_2, hits_3][s0] / entities, trials / entities, n)] AS moments
        FROM spelling_traits(task = caravan_task({score:String}), normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String})
        GROUP BY model, prompt_set, corpus, type, lang, is_reference, frequent, ordinary, overlapping, single
    )
    ARRAY JOIN [1, 2, 3, 4, 5] AS f
    ARRAY JOIN variants AS v
    WHERE (v.3 = r0 OR f IN (2, 4)) AND (v.4 = p0 OR f = 3) AND (multiIf(
        f = 1, 2 - is_reference, is_reference, 0, f = 5, single,
        intDiv([0, frequent, ordinary, overlapping][f], [1, 10, 100][if(f = 3, v.4, v.3)]) % 10) AS side) > 0
    GROUP BY model, prompt_set, corpus, type, lang, finding, variant
) AS cells
INNER JOIN (SELECT model, prompt_set, benchmark, unanswered FROM probes) AS sets USING (model, prompt_set)
