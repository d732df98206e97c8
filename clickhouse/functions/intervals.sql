-- Every score is hits over trials, and a spelling is the unit that was sampled: its contexts, and the entities that
-- share it, are not independent. These functions take a row per spelling to an estimate with a 95% interval.

CREATE OR REPLACE FUNCTION caravan_as_moments AS (sums) ->
    CAST(sums AS Tuple(spellings Float64, hits Float64, trials Float64, hits_squared Float64, product Float64, trials_squared Float64, prompts Float64));

-- An aggregate over spellings.
CREATE OR REPLACE FUNCTION caravan_moments AS (hits, trials, prompts) ->
    caravan_as_moments((count(), sum(hits), sum(trials), sum(toFloat64(hits) * hits), sum(toFloat64(hits) * trials), sum(toFloat64(trials) * trials), sum(prompts)));

-- The same for each of a task's scores, from arrays with an element per score.
CREATE OR REPLACE FUNCTION caravan_moments_each AS (hits, trials, prompts) ->
    arrayMap(sums -> caravan_as_moments(sums), arrayZip(
        sumForEach(arrayMap(asked -> asked > 0, prompts)), sumForEach(hits), sumForEach(trials), sumForEach(arrayMap(h -> h * h, hits)),
        sumForEach(arrayMap((h, t) -> h * t, hits, trials)), sumForEach(arrayMap(t -> t * t, trials)), sumForEach(prompts)));

-- The same, of two arrays with an element per cluster.
CREATE OR REPLACE FUNCTION caravan_array_moments AS (hits, trials) ->
    caravan_as_moments((length(hits), arraySum(hits), arraySum(trials), arraySum(h -> toFloat64(h) * h, hits),
        arraySum((h, t) -> toFloat64(h) * t, hits, trials), arraySum(t -> toFloat64(t) * t, trials), arraySum(trials)));

-- An aggregate over disjoint groups of spellings: the moments of those that are wanted, together.
CREATE OR REPLACE FUNCTION caravan_pooled AS (m, wanted) ->
    caravan_as_moments((sumIf((m).spellings, wanted), sumIf((m).hits, wanted), sumIf((m).trials, wanted), sumIf((m).hits_squared, wanted),
        sumIf((m).product, wanted), sumIf((m).trials_squared, wanted), sumIf((m).prompts, wanted)));

CREATE OR REPLACE FUNCTION caravan_share AS (m) -> (m).hits / (m).trials;

-- The effective number of clusters (Kish), which is less than their number if they differ in size.
CREATE OR REPLACE FUNCTION caravan_clusters AS (m) -> (m).trials * (m).trials / (m).trials_squared;

-- The cluster-robust variance of the share.
CREATE OR REPLACE FUNCTION caravan_variance AS (m) ->
    ifNotFinite(
        greatest(0., (m).hits_squared - 2 * (m).hits / (m).trials * (m).product + pow(caravan_share(m), 2) * (m).trials_squared)
            / ((m).trials * (m).trials - (m).trials_squared),
        0.);

-- The 97.5% point of Student's t, within 0.1% from one degree of freedom up: four terms of its series, and a fitted fifth.
CREATE OR REPLACE FUNCTION caravan_t AS (df) ->
    arrayMap(v -> 1.959964 + (2.372272 + (2.822499 + (2.55585 + 1.589534 / v) / v) / v) / v + 1.406 / pow(v, 5.45), [greatest(df, 0.05)])[1];

CREATE OR REPLACE FUNCTION caravan_as_estimate AS (bounds) -> CAST(bounds AS Tuple(value Nullable(Float64), low Nullable(Float64), high Nullable(Float64)));

CREATE OR REPLACE FUNCTION caravan_percent AS (x, share) -> if(isNaN(share), NULL, 100 * least(1., greatest(0., x)));

-- An estimate in percent, or NULLs with no data. It is Wilson's interval at the sample size that would give this variance
-- (Korn and Graubard's idea), so it keeps its width at 0% and 100%. One spelling gives 0 to 100. q is t squared over that size.
CREATE OR REPLACE FUNCTION caravan_interval AS (share, variance, clusters, trials) ->
    arrayMap(
        (p, q) -> caravan_as_estimate((
            caravan_percent(p, p),
            caravan_percent((p + q / 2 - sqrt(q * p * (1 - p) + q * q / 4)) / (1 + q), p),
            caravan_percent((p + q / 2 + sqrt(q * p * (1 - p) + q * q / 4)) / (1 + q), p))),
        [share],
        [pow(caravan_t(clusters - 1), 2) / if(variance > 1e-12, least(share * (1 - share) / variance, trials), clusters)])[1];

CREATE OR REPLACE FUNCTION caravan_estimate AS (m) -> caravan_interval(caravan_share(m), caravan_variance(m), caravan_clusters(m), (m).trials);

-- An estimate from fewer than 10 spellings is flagged.
CREATE OR REPLACE FUNCTION caravan_thin AS (spellings) -> toUInt8(spellings < 10);

-- An aggregate over spellings: the estimate of one cell of an analysis, for any score. For CBS the reference entities are a
-- sample too, and rivals is the same comparisons clustered by them (DeLong's variance). Other scores have no rivals.
CREATE OR REPLACE FUNCTION caravan_cell AS (entities, prompts, hits, trials, rival_hits, rival_trials) ->
    arrayMap(
        (size, own, rivals) -> CAST(tupleConcat(
            (size, (own).spellings, (own).prompts),
            caravan_interval(caravan_share(own), caravan_variance(own) + caravan_variance(rivals),
                least(caravan_clusters(own), ifNotFinite(caravan_clusters(rivals), inf)), (own).trials),
            (caravan_thin((own).spellings), (rivals).spellings))
            AS Tuple(entities UInt64, spellings UInt64, n UInt64, value Nullable(Float64), low Nullable(Float64), high Nullable(Float64), thin UInt8, rivals UInt64)),
        [sum(entities)], [caravan_moments(hits, trials, prompts)], [caravan_array_moments(sumForEach(rival_hits), sumForEach(rival_trials))])[1];

-- x less y, for independent estimates (Newcombe's method).
CREATE OR REPLACE FUNCTION caravan_difference AS (x, y) ->
    arrayMap(
        (a, b) -> caravan_as_estimate((
            (a).value - (b).value,
            (a).value - (b).value - hypot((a).value - (a).low, (b).high - (b).value),
            (a).value - (b).value + hypot((a).high - (a).value, (b).value - (b).low))),
        [x], [y])[1];
