-- Every score is hits over trials, and a spelling is the unit that was sampled: its contexts, and the entities that
-- share it, are not independent. These functions take a row per spelling to an estimate with a 95% interval.

-- An aggregate over spellings. Moments of disjoint groups add up, with sumForEach.
CREATE OR REPLACE FUNCTION caravan_moments AS (hits, trials, prompts) ->
    CAST([count(), sum(hits), sum(trials), sum(toFloat64(hits) * hits), sum(toFloat64(hits) * trials), sum(toFloat64(trials) * trials), sum(prompts)] AS Array(Float64));

-- The same, of two arrays with an element per cluster.
CREATE OR REPLACE FUNCTION caravan_array_moments AS (hits, trials) ->
    CAST([length(hits), arraySum(hits), arraySum(trials), arraySum(h -> toFloat64(h) * h, hits),
        arraySum((h, t) -> toFloat64(h) * t, hits, trials), arraySum(t -> toFloat64(t) * t, trials), arraySum(trials)] AS Array(Float64));

-- The effective number of clusters (Kish), which is less than their number if they differ in size.
CREATE OR REPLACE FUNCTION caravan_clusters AS (m) -> m[3] * m[3] / m[6];

-- The cluster-robust variance of hits over trials.
CREATE OR REPLACE FUNCTION caravan_variance AS (m) ->
    ifNotFinite(greatest(0., m[4] - 2 * m[2] / m[3] * m[5] + pow(m[2] / m[3], 2) * m[6]) / (m[3] * m[3] - m[6]), 0.);

-- The 97.5% point of Student's t, within 0.1% from one degree of freedom up: four terms of its series, and a fitted fifth.
CREATE OR REPLACE FUNCTION caravan_t AS (df) ->
    arrayMap(v -> 1.959964 + (2.372272 + (2.822499 + (2.55585 + 1.589534 / v) / v) / v) / v + 1.406 / pow(v, 5.45), [greatest(df, 0.05)])[1];

-- [value, low, high] in percent, or NULLs with no data. It is Wilson's interval at the sample size that would give
-- this variance (Korn and Graubard's idea), so it keeps its width at 0% and 100%. One spelling gives 0 to 100.
CREATE OR REPLACE FUNCTION caravan_interval AS (share, variance, clusters, trials) ->
    arrayMap(
        (p, q) -> arrayMap(x -> if(isNaN(p), NULL, 100 * least(1., greatest(0., x))),
            [p, (p + q / 2 - sqrt(q * p * (1 - p) + q * q / 4)) / (1 + q), (p + q / 2 + sqrt(q * p * (1 - p) + q * q / 4)) / (1 + q)]),
        [share],
        [pow(caravan_t(clusters - 1), 2) / if(variance > 1e-12, least(share * (1 - share) / variance, trials), clusters)])[1];

CREATE OR REPLACE FUNCTION caravan_estimate AS (m) -> caravan_interval(m[2] / m[3], caravan_variance(m), caravan_clusters(m), m[3]);

-- For CBS, where the reference entities are a sample too: r is the same comparisons, clustered by them (DeLong's variance).
-- With no such side it is caravan_estimate.
CREATE OR REPLACE FUNCTION caravan_two_sample AS (m, r) ->
    caravan_interval(m[2] / m[3], caravan_variance(m) + caravan_variance(r), least(caravan_clusters(m), ifNotFinite(caravan_clusters(r), inf)), m[3]);

-- x less y, for independent estimates (Newcombe's method).
CREATE OR REPLACE FUNCTION caravan_difference AS (x, y) ->
    arrayMap((a, b) -> [a[1] - b[1], a[1] - b[1] - hypot(a[1] - a[2], b[3] - b[1]), a[1] - b[1] + hypot(a[3] - a[1], b[1] - b[2])], [x], [y])[1];

-- The sum of squares behind the variance of the difference between two shares of the same clusters.
CREATE OR REPLACE FUNCTION caravan_paired_scatter AS (hits, trials, base_hits, base_trials) ->
    arraySum((h, t, h0, t0, s) -> pow((h - s.1 / s.2 * t) / s.2 - (h0 - s.3 / s.4 * t0) / s.4, 2), hits, trials, base_hits, base_trials,
        arrayWithConstant(length(hits), (arraySum(hits), arraySum(trials), arraySum(base_hits), arraySum(base_trials))));

-- What a stratum adds to a matched difference, from the moments of its two sides. b is reweighted to a's number of prompts.
CREATE OR REPLACE FUNCTION caravan_stratum AS (a, b) ->
    [a[2], a[3], a[6], caravan_variance(a) * a[3] * a[3],
        a[7] / b[7] * b[2], a[7] / b[7] * b[3], pow(a[7] / b[7], 2) * b[6], caravan_variance(b) * pow(a[7] / b[7] * b[3], 2), pow(a[7] / b[7], 2) * b[3],
        a[6] * (b[2] / b[3] - a[2] / a[3]), a[6] * pow(b[2] / b[3] - a[2] / a[3], 2)];

-- b less a, from the sum of their strata. The variance is that within strata, and that of the strata's own
-- differences, since another sample would weigh them otherwise. With one stratum it is caravan_difference.
CREATE OR REPLACE FUNCTION caravan_matched AS (s) ->
    caravan_difference(
        caravan_interval(s[5] / s[6], s[8] / pow(s[6], 2), pow(s[6], 2) / s[7], pow(s[6], 2) / s[9]),
        caravan_interval(s[1] / s[2],
            (s[4] + greatest(0., s[11] - 2 * (s[5] / s[6] - s[1] / s[2]) * s[10] + pow(s[5] / s[6] - s[1] / s[2], 2) * s[3])) / pow(s[2], 2),
            pow(s[2], 2) / s[3], s[2]));

-- A stratum takes part in matching if each side has 5 spellings, and an estimate from fewer than 10 is flagged.
CREATE OR REPLACE FUNCTION caravan_supported AS (a, b) -> a[1] >= 5 AND b[1] >= 5;

CREATE OR REPLACE FUNCTION caravan_thin AS (spellings) -> toUInt8(spellings < 10);

-- floor(log10(count)): -1 for zero, and 6 from a million up.
CREATE OR REPLACE FUNCTION caravan_bin AS (occurrences) ->
    toInt8((occurrences >= 1) + (occurrences >= 10) + (occurrences >= 100) + (occurrences >= 1000)
        + (occurrences >= 10000) + (occurrences >= 100000) + (occurrences >= 1000000) - 1);

CREATE OR REPLACE FUNCTION caravan_bin_name AS (bin) -> ['0', '1-9', '10-99', '100-999', '1k-10k', '10k-100k', '100k-1M', '1M+'][bin + 2];

-- The least count of a bin of token counts. Byte-level tokenizers need the wide ones.
CREATE OR REPLACE FUNCTION caravan_token_bin AS (tokens) -> toUInt8(roundDown(tokens, [0, 1, 2, 3, 4, 5, 7, 9, 13, 17]));

-- Each turns a parameter into its number, and a misspelt one into an error.
CREATE OR REPLACE FUNCTION caravan_score AS (name) ->
    toUInt8(CAST(name AS Enum8('exact' = 1, 'lenient' = 2, 'contains' = 3, 'f1' = 4, 'cbs_mean_logprob' = 5, 'cbs_mean_prob' = 6, 'cbs_sum' = 7)));

CREATE OR REPLACE FUNCTION caravan_rule AS (name) -> toUInt8(CAST(name AS Enum8('word' = 1, 'clitic' = 2, 'substring' = 3)));

CREATE OR REPLACE FUNCTION caravan_polysemy AS (name) -> toUInt8(CAST(name AS Enum8('default' = 1, 'exact' = 2, 'any' = 3)));

CREATE OR REPLACE FUNCTION caravan_normalization AS (name) -> toString(CAST(name AS Enum8('none' = 1, 'fold' = 2)));

CREATE OR REPLACE FUNCTION caravan_task AS (score) -> multiIf(caravan_score(score) <= 3, 'qa', caravan_score(score) = 4, 'ner', 'infill');
