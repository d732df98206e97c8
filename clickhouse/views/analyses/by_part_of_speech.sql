-- Which parts of speech do frequent entities take in real sentences, and with what entropy (Figure 12)?
-- A row per model, prompt set, type, language, casing and part of speech. Names of both genders are one type.
-- The entropy is in bits, over the four groups, and repeats on their rows. Its interval is by the delta method, and
-- NULL where only one group occurs.
WITH
    ['noun', 'adjective', 'verb', 'other'] AS groups,
    tag -> multiIf(match(tag, '^(?i:NOUN|PROPN|NN)'), 1, match(tag, '^(?i:ADJ|JJ)'), 2, match(tag, '^(?i:VERB|VB)'), 3, 4) AS group_of
SELECT
    model, prompt_set, benchmark, type, lang, cased, groups[i] AS pos, length(totals) AS spellings, arraySum(totals) AS n,
    (caravan_estimate(caravan_array_moments(arrayMap(c -> c[i], clusters), totals)) AS share).value AS value, share.low AS low, share.high AS high,
    abs(caravan_share(h)) AS entropy,
    greatest(0, entropy - (caravan_t(caravan_clusters(h) - 1) * sqrt(caravan_variance(h)) AS margin)) + (if(entropy > 0 AND spellings > 1, 0, NULL) AS defined) AS entropy_low,
    least(2, entropy + margin) + defined AS entropy_high,
    caravan_thin(spellings) AS thin, unanswered
FROM
(
    SELECT
        model, prompt_set, benchmark, type, lang, cased, groupArray(tally) AS clusters, arrayMap(c -> arraySum(c), clusters) AS totals,
        arrayMap(x -> if(x = 0, 0, -log2(x / arraySum(totals))), sumForEach(tally)) AS surprise,
        caravan_array_moments(arrayMap(c -> arraySum((x, s) -> x * s, c, surprise), clusters), totals) AS h
    FROM
    (
        SELECT
            model, prompt_set, benchmark, replaceRegexpOne(s.type, '-(?:fe)?male$', '') AS type, lang, cased,
            sumForEach(arrayMap(g -> arraySum((tag, times) -> times * (group_of(tag) = g), mapKeys(tags), mapValues(tags)), [1, 2, 3, 4])) AS tally
        FROM summaries AS s
        ARRAY JOIN [1, 0] AS cased, [cased_tags, uncased_tags] AS tags
        WHERE task = 'pos' AND notEmpty(tags)
        GROUP BY model, prompt_set, benchmark, type, lang, cased, spelling_id
    )
    GROUP BY model, prompt_set, benchmark, type, lang, cased
) AS cells
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
ARRAY JOIN [1, 2, 3, 4] AS i
