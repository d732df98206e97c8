-- Does a finding hold under the other counting, scoring and polysemy rules, and with repeated spellings merged?
-- A row per model, prompt set, corpus, type, language, finding and variant. A variant changes one rule of the parameters, and is
-- here if the finding depends on that rule. difference is how many points worse the finding's group does than the rest:
--   gap        the culture under study, against the reference culture
--   frequency  its entities that occur 10 times or more per million of the corpus's unit
--   polysemy   its polysemous entities
--   overlap    its entities that occur once per million or more in other languages
--   tokens     its one-token entities
-- verdict is the sign that the interval supports, or 0; holds says that it is the same as under the parameters.
-- The other scores are those that the task's file lists as variants. Parameters: score (not a CBS), rule, normalization, overlap_normalization, polysemy.
WITH
    (SELECT place FROM chosen_score(score = {score:String})) AS chosen,
    (SELECT if(better = 'lower', -1, 1) FROM chosen_score(score = {score:String})) AS direction,
    (SELECT CAST(groupArray((place, name)) AS Array(Tuple(place UInt8, name String))) FROM scores WHERE task = caravan_task({score:String}) AND is_variant AND caravan_in_robustness(score)) AS alike,
    caravan_rule({rule:String}) AS given_rule, caravan_polysemy({polysemy:String}) AS given_polysemy,
    -- A measure is the place of a score, or 0 for the chosen one with each spelling weighing the same.
    CAST(arrayConcat(
        [('as given', chosen, given_rule, given_polysemy), ('spellings merged', 0, given_rule, given_polysemy)],
        arrayMap(other -> (concat('score = ', other.name), other.place, given_rule, given_polysemy),
            arrayFilter(other -> other.place != chosen AND arrayExists(one -> one.place = chosen, alike), alike)),
        arrayMap(i -> (concat('rule = ', ['word', 'clitic', 'substring', 'documents'][i]), chosen, i, given_polysemy), arrayFilter(i -> i != given_rule, [1, 2, 3, 4])),
        arrayMap(i -> (concat('polysemy = ', ['default', 'exact', 'any'][i]), chosen, given_rule, i), arrayFilter(i -> i != given_polysemy, [1, 2, 3])))
        AS Array(Tuple(name String, measure UInt8, rule UInt8, polysemy UInt8))) AS variants
SELECT
    model, prompt_set, benchmark, corpus, type, lang, finding, variant,
    toUInt64(picked.prompts) AS n, toUInt64(picked.spellings) AS spellings, toUInt64(rest.prompts) AS rest_n, toUInt64(rest.spellings) AS rest_spellings,
    direction * (caravan_difference(caravan_estimate(rest), caravan_estimate(picked)) AS lead).value AS difference,
    if(direction > 0, lead.low, -lead.high) AS low, if(direction > 0, lead.high, -lead.low) AS high,
    toInt8(ifNull((low > 0) - (high < 0), 0)) AS verdict,
    toUInt8(verdict = sumIf(verdict, variant = 'as given') OVER (PARTITION BY model, prompt_set, corpus, type, lang, finding)) AS holds,
    caravan_thin(least(picked.spellings, rest.spellings)) AS thin, corpus_complete, unanswered
FROM
(
    SELECT
        model, prompt_set, corpus, type, lang, ['gap', 'frequency', 'polysemy', 'overlap', 'tokens'][f] AS finding, v.name AS variant, min(complete) AS corpus_complete,
        caravan_pooled(moments, side = 2) AS picked, caravan_pooled(moments, side = 1) AS rest
    FROM
    (
        SELECT
            model, prompt_set, corpus, type, lang, is_reference, min(corpus_complete) AS complete, caravan_rule_in(lang, {rule:String}) AS own_rule,
            -- A digit per rule: 0 for unknown, 1 for the rest, and 2 for the finding's group.
            arraySum((c, i) -> intExp10(i - 1) * (1 + (c > 0 AND c * 100000 >= corpus_words)), counts, arrayEnumerate(counts)) AS frequent,
            notEmpty(polysemous) * (111 + polysemous[1] + 10 * polysemous[2] + 100 * polysemous[3]) AS ordinary,
            arraySum((c, i) -> intExp10(i - 1) * (1 + (c > 0 AND c * 1000000 >= overlap_words)), overlap_counts, arrayEnumerate(overlap_counts)) AS overlapping,
            (n_tokens > 0) + (n_tokens = 1) AS single,
            caravan_moments(hits[chosen] / entities, trials[chosen] / entities, asked[chosen]) AS merged,
            caravan_moments_each(hits, trials, asked) AS by_score
        FROM traits(task = caravan_task({score:String}), normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String})
        WHERE asked[chosen] > 0
        GROUP BY model, prompt_set, corpus, type, lang, is_reference, frequent, ordinary, overlapping, single
    )
    ARRAY JOIN [1, 2, 3, 4, 5] AS f
    ARRAY JOIN variants AS v, arrayMap(each -> if(each.measure = 0, merged, by_score[each.measure]), variants) AS moments
    WHERE (v.rule = given_rule OR (f IN (2, 4) AND v.rule != own_rule)) AND (v.polysemy = given_polysemy OR f = 3) AND (multiIf(
        f = 1, 2 - is_reference, is_reference, 0, f = 5, single,
        intDiv([0, frequent, ordinary, overlapping][f], [1, 10, 100, 1000][multiIf(f = 3, v.polysemy, v.rule = given_rule, own_rule, v.rule)]) % 10) AS side) > 0
    GROUP BY model, prompt_set, corpus, type, lang, finding, variant
) AS cells
INNER JOIN (SELECT model, prompt_set, benchmark, unanswered FROM probes) AS sets USING (model, prompt_set)
