-- Which claims can be made of the sets that the report shows, and under which other rules does each lose its sign?
-- Parameters: as findings_under.
WITH shown AS (SELECT model, prompt_set, CAST(type AS String), lang FROM main_sets WHERE purpose = 'sample')
SELECT
    benchmark, claim, headline AS score, any(better) AS direction, model, prompt_set, type, is_mean, lang, base, factor, any(zero) AS neutral,
    anyIf(result, rule = '') AS given, toInt8(sign(given.estimate - neutral)) AS way,
    arraySort(arrayFilter((name, bounds) -> NOT ifNull(if(way > 0, bounds.1 > neutral, bounds.2 < neutral), 0),
        groupArrayIf(rule, rule != ''), groupArrayIf((result.low, result.high), rule != ''))) AS lost_under
FROM
(
    SELECT
        benchmark, claim, headline, better, model, prompt_set, type, is_mean, lang, base, factor, zero, concat(v.variant, tried.variant) AS rule,
        CAST((estimate, low, high, crossed_low, crossed_high, df, ties_shared, trimmed, influential, limits, contexts, thin, complete, lacking, confounded) AS Tuple(
            estimate Nullable(Float64), low Nullable(Float64), high Nullable(Float64), crossed_low Nullable(Float64), crossed_high Nullable(Float64), df Float64,
            ties_shared Nullable(Float64), trimmed Nullable(Float64), influential Array(String), limits Array(Array(Int8)), contexts UInt64, thin UInt8, corpus_complete UInt8, unanswered UInt64, confounded UInt8)) AS result
    FROM
    (
        SELECT
            benchmark, multiIf(against = 'language', 'language_gap', against = 'model', 'gap_difference', is_cbs, 'cbs', 'gap') AS claim,
            score, '' AS variant, model, prompt_set, c.type AS type, is_mean, lang, base, '' AS factor, neutral AS zero,
            value AS estimate, ifNull(stated_low, c.low) AS low, ifNull(stated_high, c.high) AS high, crossed_low, crossed_high, df, ties_shared, trimmed, influential, limits, contexts,
            thin, 1 AS complete, base_unanswered AS lacking, 0 AS confounded
        FROM contrasts(score = concat('*:', {score:String}), against = 'nothing,language,model', baseline = {baseline:String}) AS c
        -- Beyond 50 reference spellings, cbs groups them, and a claim must have the interval that it shows.
        LEFT JOIN
        (
            SELECT model, prompt_set, type, lang, concat('cbs_', aggregate) AS name, 'nothing' AS against, 0 AS is_mean, low AS stated_low, high AS stated_high FROM fixed_cbs
        ) AS stated ON stated.model = c.model AND stated.prompt_set = c.prompt_set AND stated.type = c.type AND stated.lang = c.lang
            AND stated.name = caravan_score(c.score) AND stated.against = c.against AND stated.is_mean = c.is_mean
        WHERE (NOT c.is_mean OR length(types) > 1) AND arrayAll(each -> (c.model, c.prompt_set, each, c.lang) IN shown, types)
        UNION ALL
        SELECT
            benchmark, 'part', score, variant, model, prompt_set, type, 0, lang, '', factor, 0, part, low, high, NULL, NULL, df, NULL, trimmed, influential, [], 0,
            caravan_thin(least(spellings, reference_spellings)), corpus_complete, 0, confounded
        FROM factor_parts(score = '*', rule = {rule:String}, normalization = {normalization:String},
            overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String}, vary = 1)
        WHERE (model, prompt_set, CAST(type AS String), lang) IN shown AND score IN (SELECT headline FROM score_variants(score = {score:String}, aggregate = {aggregate:String}))
        UNION ALL
        SELECT
            benchmark, 'adaptation', score, '', model, prompt_set, type, 0, lang, '', '', 0, difference, low, high, crossed_low, crossed_high, df, NULL, trimmed, influential, [],
            contexts, thin, 1, neutral_unanswered, 0
        FROM any_adaptations
        WHERE (model, prompt_set, CAST(type AS String), lang) IN shown
        UNION ALL
        -- Left unplanned in a store with no treatment, as open_work explains.
        SELECT
            benchmark, claim, score, '', model, prompt_set, type, is_mean, lang, base, factor, 0, estimate, low, high, crossed_low, crossed_high, df, ties_shared, trimmed, influential, limits,
            contexts, thin, 1, base_unanswered, 0
        FROM merge(currentDatabase(), '^treatment_claims$')
        WHERE _table = (SELECT if(count() > 0, 'treatment_claims', '') FROM set_aside)
            AND arrayAll(each -> (model, prompt_set, each, lang) IN (SELECT model, prompt_set, type, lang FROM main_treatments), types)
    ) AS tried
    INNER JOIN score_variants(score = {score:String}, aggregate = {aggregate:String}) AS v USING (score)
)
GROUP BY benchmark, claim, headline, model, prompt_set, type, is_mean, lang, base, factor
HAVING min(rule) = ''
