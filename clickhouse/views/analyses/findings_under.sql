-- findings, under other rules than the usual ones.
-- Parameters: score and aggregate, which choose among a task's variants; baseline; rule, normalization, overlap_normalization, polysemy.
WITH
    tested AS
    (
        SELECT
            *, sipHash64(benchmark, score, model, prompt_set, type, is_mean, lang) AS subject,
            multiIf(claim = 'part', 1, startsWith(claim, 'treat'), 2, 0) AS family,
            caravan_p(abs(given.estimate - neutral), abs(given.estimate - if(way > 0, given.low, given.high)) AS margin, given.df) AS p,
            arrayConcat(lost_under,
                if(ifNull(if(way > 0, given.crossed_low <= neutral, given.crossed_high >= neutral), 0), ['contexts as a sample'], []),
                if(ifNull(way * (given.ties_shared - neutral) <= margin, 0), ['ties as half'], []),
                if(ifNull(way * (given.trimmed - neutral) <= margin, 0), [concat('without ', arrayStringConcat(given.influential, ', '))], [])) AS weaknesses,
            groupArrayIf(factor, given.confounded) OVER (PARTITION BY subject) AS apart
        FROM
        (
            SELECT * FROM claims(score = {score:String}, aggregate = {aggregate:String}, baseline = {baseline:String}, rule = {rule:String},
                normalization = {normalization:String}, overlap_normalization = {overlap_normalization:String}, polysemy = {polysemy:String})
        )
        QUALIFY given.estimate IS NOT NULL
    ),
    -- A gap is divided into parts only once it is found, so the parts are a family of their own. So are the treatments, which thus change no other verdict.
    gated AS
    (
        SELECT *, min(if(claim IN ('gap', 'cbs'), first_q, 1)) OVER (PARTITION BY subject) AS gap_q,
            groupArrayArrayIf(weaknesses, claim IN ('gap', 'cbs')) OVER (PARTITION BY subject) AS gap_weaknesses
        FROM
        (
            SELECT *, min(step) OVER (PARTITION BY benchmark, family ORDER BY p DESC) AS first_q
            FROM (SELECT *, p * count() OVER (PARTITION BY benchmark, family) / count() OVER (PARTITION BY benchmark, family ORDER BY p) AS step FROM tested)
        )
        QUALIFY claim != 'part' OR gap_q <= 0.05
    ),
    adjusted AS
    (
        SELECT *, min(second_step) OVER (PARTITION BY benchmark, family ORDER BY p DESC) AS q
        FROM (SELECT *, p * count() OVER (PARTITION BY benchmark, family) / count() OVER (PARTITION BY benchmark, family ORDER BY p) AS second_step FROM gated)
    )
SELECT
    benchmark, claim, score, model, prompt_set, type, lang, base AS against, factor,
    given.estimate AS estimate, given.low AS low, given.high AS high, given.crossed_low AS crossed_low, given.crossed_high AS crossed_high, neutral, p, q,
    multiIf(
        -- A model that cannot do the task has no gap to compare.
        base != '' AND arrayExists(ends -> has(ends, if(direction = 'lower', 1, -1)), given.limits), if(direction = 'lower', 'ceiling', 'floor'),
        q <= 0.05, if(empty(if(claim = 'part', arrayDistinct(arrayConcat(weaknesses, gap_weaknesses)), weaknesses) AS failed), 'clear', 'fragile'),
        notEmpty(given.limits) AND arrayAll(ends -> has(ends, -1), given.limits), 'floor',
        notEmpty(given.limits) AND arrayAll(ends -> has(ends, 1), given.limits), 'ceiling',
        'unclear') AS verdict,
    if(verdict = 'fragile', failed, []) AS fails,
    if(verdict = 'unclear', greatest(neutral - ifNull(crossed_low, low), ifNull(crossed_high, high) - neutral), NULL) AS rules_out,
    if(factor = 'remainder', arraySort(arrayConcat(apart,
        if((benchmark, type) IN (SELECT benchmark, type FROM source_overlaps WHERE NOT caravan_separable(common)), ['source'], []))), []) AS confounded,
    nullIf(given.contexts, 0) AS contexts, given.thin AS thin, given.corpus_complete AS corpus_complete, sets.unanswered + given.unanswered AS unanswered
FROM adjusted
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
