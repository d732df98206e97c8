-- A stratum takes part in matching if each side has 5 spellings.
CREATE OR REPLACE FUNCTION caravan_supported AS (ours, theirs) -> (ours).spellings >= 5 AND (theirs).spellings >= 5;

-- An aggregate over strata: what one side adds up to, with each stratum weighted. scatter is its variance within strata, times its trials squared.
CREATE OR REPLACE FUNCTION caravan_weighted AS (m, weight, kept) ->
    CAST((
        sumIf(weight * (m).hits, kept), sumIf(weight * (m).trials, kept), sumIf(pow(weight, 2) * (m).trials_squared, kept),
        sumIf(caravan_variance(m) * pow(weight * (m).trials, 2), kept), sumIf(pow(weight, 2) * (m).trials, kept))
    AS Tuple(hits Float64, trials Float64, trials_squared Float64, scatter Float64, weights_squared Float64));

-- An aggregate over strata: how their own gaps spread, which counts since another sample would weigh them otherwise.
CREATE OR REPLACE FUNCTION caravan_gap_spread AS (ours, theirs, kept) ->
    CAST((
        sumIf((ours).trials_squared * (caravan_share(theirs) - caravan_share(ours)), kept),
        sumIf((ours).trials_squared * pow(caravan_share(theirs) - caravan_share(ours), 2), kept))
    AS Tuple(gaps Float64, gaps_squared Float64));

-- Theirs less ours, from those sums. With one stratum it is caravan_difference.
CREATE OR REPLACE FUNCTION caravan_matched AS (ours, theirs, spread) ->
    caravan_difference(
        caravan_interval(caravan_share(theirs), (theirs).scatter / pow((theirs).trials, 2), caravan_clusters(theirs), pow((theirs).trials, 2) / (theirs).weights_squared),
        caravan_interval(caravan_share(ours),
            ((ours).scatter + greatest(0., (spread).gaps_squared - 2 * (caravan_share(theirs) - caravan_share(ours)) * (spread).gaps
                + pow(caravan_share(theirs) - caravan_share(ours), 2) * (ours).trials_squared)) / pow((ours).trials, 2),
            caravan_clusters(ours), (ours).trials));
