-- by_frequency, with the types that type_pools puts together as one, as the paper's Figure 3 has food with drink, and the names of both genders.
-- A spelling that two of them share is one cluster. A CBS still compares entities within their own type. Parameters: score, rule, normalization.
SELECT
    model, prompt_set, benchmark, corpus, pooled AS type, lang, culture, bin, caravan_bin_name(bin) AS frequency,
    cell.entities AS entities, cell.spellings AS spellings, cell.n AS n, cell.value AS value, cell.low AS low, cell.high AS high, cell.thin AS thin,
    corpus_complete, unanswered, types
FROM
(
    SELECT
        model, prompt_set, s.benchmark AS benchmark, corpus, pooled, s.lang AS lang, culture, corpus_complete, arraySort(groupUniqArrayArray(kinds)) AS types,
        caravan_bin(counts[caravan_rule_in(s.lang, {rule:String})]) AS bin, caravan_cell(size, asked, h, t, by_rival, of_rival) AS cell
    FROM
    (
        SELECT
            model, prompt_set, benchmark, if(pool = '', type, pool) AS pooled, lang, culture, spelling_id, groupUniqArray(type) AS kinds, count() AS size, sum(n) AS asked,
            sum(hits) AS h, sum(trials) AS t, sumForEach(arrayConcat(before, rival_hits)) AS by_rival, sumForEach(arrayConcat(before, rival_trials)) AS of_rival
        FROM entity_scores(score = {score:String}) AS e
        -- Each type's reference spellings have 50 places of their own.
        LEFT JOIN (SELECT type, pool, arrayWithConstant(50 * (row_number() OVER (PARTITION BY pool ORDER BY type) - 1), toUInt64(0)) AS before FROM type_pools FINAL) AS pools USING (type)
        GROUP BY model, prompt_set, benchmark, pooled, lang, culture, spelling_id
    ) AS s
    INNER JOIN frequencies(normalization = {normalization:String}) AS f USING (spelling_id)
    WHERE length(counts) >= caravan_rule_in(s.lang, {rule:String})
    GROUP BY model, prompt_set, benchmark, corpus, pooled, lang, culture, corpus_complete, bin
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
