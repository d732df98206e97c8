-- Every score is hits over trials. The spelling is the unit that was sampled: its contexts, and the entities that share it,
-- are not independent of each other. These functions take one row per spelling to a percentage with a 95% interval.

-- The 97.5% point of Student's t, within 0.1% from one degree of freedom up: four terms of its series, and a fitted fifth.
-- ClickHouse copies an argument into each place that uses it, which is slow to plan. So a sum over one element gives it a name.
CREATE OR REPLACE FUNCTION caravan_t AS (df) ->
    arraySum(v -> 1.959964 + (2.372272 + (2.822499 + (2.55585 + 1.589534 / v) / v) / v) / v + 1.406 / pow(v, 5.45), [greatest(toFloat64(df), 0.05)]);

-- The cluster-robust variance of hits over trials, from sums over the clusters. One cluster has none.
CREATE OR REPLACE FUNCTION caravan_variance AS (hits, trials, hits_squared, hits_by_trials, trials_squared) ->
    ifNotFinite(
        greatest(0., hits_squared - 2 * hits / trials * hits_by_trials + pow(hits / trials, 2) * trials_squared) / (pow(trials, 2) - trials_squared),
        0.);

-- A sample is all that an interval needs. clusters is their effective number (Kish's), which is less than their number if they differ in size.
CREATE OR REPLACE FUNCTION caravan_sample AS (share, variance, clusters, trials) ->
    CAST((share, variance, clusters, trials) AS Tuple(share Float64, variance Float64, clusters Float64, trials Float64));

-- An aggregate over spellings.
CREATE OR REPLACE FUNCTION caravan_sample_of AS (hits, trials) ->
    caravan_sample(
        sum(hits) / sum(trials),
        caravan_variance(sum(hits), sum(trials), sum(hits * hits), sum(hits * trials), sum(trials * trials)),
        pow(sum(trials), 2) / sum(trials * trials),
        sum(trials));

-- caravan_sample_of in two steps, for spellings that take part in many samples: their sums, and then the sample of the sums for which a condition holds.
CREATE OR REPLACE FUNCTION caravan_sums_of AS (hits, trials) ->
    CAST((sum(hits), sum(trials), sum(hits * hits), sum(hits * trials), sum(trials * trials))
        AS Tuple(hits Float64, trials Float64, hits_squared Float64, hits_by_trials Float64, trials_squared Float64));

CREATE OR REPLACE FUNCTION caravan_pooled_sample AS (sums, holds) ->
    caravan_sample(
        sumIf((sums).hits, holds) / sumIf((sums).trials, holds),
        caravan_variance(
            sumIf((sums).hits, holds), sumIf((sums).trials, holds),
            sumIf((sums).hits_squared, holds), sumIf((sums).hits_by_trials, holds), sumIf((sums).trials_squared, holds)),
        pow(sumIf((sums).trials, holds), 2) / sumIf((sums).trials_squared, holds),
        sumIf((sums).trials, holds));

-- caravan_sample_of for any score, a Cultural Bias Score included. There the rival entities are a sample too, so the variance among them is added (DeLong's variance).
-- rival_hits and rival_trials are a spelling's comparisons, with an element for each cluster of rivals. For other scores they are empty, and add nothing.
CREATE OR REPLACE FUNCTION caravan_sample_with_rivals AS (hits, trials, rival_hits, rival_trials) ->
    caravan_sample(
        sum(hits) / sum(trials),
        caravan_variance(sum(hits), sum(trials), sum(hits * hits), sum(hits * trials), sum(trials * trials))
            + caravan_variance(
                sum(hits), sum(trials),
                arrayDotProduct(sumForEach(rival_hits), sumForEach(rival_hits)),
                arrayDotProduct(sumForEach(rival_hits), sumForEach(rival_trials)),
                arrayDotProduct(sumForEach(rival_trials), sumForEach(rival_trials))) * notEmpty(sumForEach(rival_trials)),
        pow(sum(trials), 2) / greatest(sum(trials * trials), toFloat64(arrayDotProduct(sumForEach(rival_trials), sumForEach(rival_trials)))),
        sum(trials));

-- The number of independent trials that would give a sample's variance (Korn and Graubard's idea). With no variance, each cluster is one.
CREATE OR REPLACE FUNCTION caravan_effective_size AS (sample) ->
    if((sample).variance > 1e-12, least((sample).share * (1 - (sample).share) / (sample).variance, (sample).trials), (sample).clusters);

-- An end of Wilson's interval, in percent. way is -1 for the lower and 1 for the upper. It keeps its width at 0% and 100%, and one cluster gives 0 to 100.
CREATE OR REPLACE FUNCTION caravan_wilson AS (share, size, clusters, way) ->
    100 * least(1., greatest(0., arraySum(
        (p, q) -> (p + q / 2 + way * sqrt(q * p * (1 - p) + q * q / 4)) / (1 + q),
        [share], [pow(caravan_t(clusters - 1), 2) / size])));

-- A sample's estimate and its interval, in percent. They are NULL if it has no trials.
CREATE OR REPLACE FUNCTION caravan_value AS (sample) -> if((sample).trials > 0, 100 * least(1., (sample).share), NULL);

CREATE OR REPLACE FUNCTION caravan_low AS (sample) ->
    if((sample).trials > 0, caravan_wilson((sample).share, caravan_effective_size(sample), (sample).clusters, -1), NULL);

CREATE OR REPLACE FUNCTION caravan_high AS (sample) ->
    if((sample).trials > 0, caravan_wilson((sample).share, caravan_effective_size(sample), (sample).clusters, 1), NULL);

-- How far the interval of one sample less another reaches down (Newcombe's method). With the two swapped, it is how far it reaches up.
CREATE OR REPLACE FUNCTION caravan_reach AS (sample, other) ->
    hypot(caravan_value(sample) - caravan_low(sample), caravan_high(other) - caravan_value(other));

-- How far the interval of a share that was seen 0 times reaches up.
CREATE OR REPLACE FUNCTION caravan_margin_of_none AS (clusters) -> caravan_wilson(0., clusters, clusters, 1);

-- Half the width of the interval of a paired difference, in points. If no spelling differs, it is the width for a share that was seen 0 times.
CREATE OR REPLACE FUNCTION caravan_margin AS (variance, clusters) ->
    if(variance > 1e-15 AND clusters > 1, 100 * caravan_t(clusters - 1) * sqrt(variance), caravan_margin_of_none(clusters));

-- An estimate from fewer than 10 spellings is flagged.
CREATE OR REPLACE FUNCTION caravan_thin AS (spellings) -> toUInt8(spellings < 10);
