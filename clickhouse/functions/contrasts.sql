-- How far some hits and trials move a share from where it would be without them. Moves add up, and the squares of the spellings' moves give its variance.
CREATE OR REPLACE FUNCTION caravan_move AS (hits, trials, share, all_trials) -> (hits - share * trials) / all_trials;

-- What turns a sum of squared moves into an unbiased variance. concentration is the sum of the squares of the clusters' shares of the trials.
CREATE OR REPLACE FUNCTION caravan_correction AS (concentration) -> if(concentration < 1 - 1e-12, 1 / (1 - concentration), 0.);

-- Widens a margin by a further variance, in points squared, with Satterthwaite's degrees of freedom.
-- unsteadiness is the sum, over the parts of that variance, of each one's square over its own degrees of freedom.
CREATE OR REPLACE FUNCTION caravan_widened AS (margin, df, added, unsteadiness) ->
    arraySum(
        (own, more, own_df, more_unsteadiness) ->
            sqrt(own + more) * caravan_t(least(own_df, ifNotFinite(pow(own + more, 2) / (own * own / own_df + more_unsteadiness), own_df))),
        [pow(margin / caravan_t(df), 2)], [added], [greatest(df, 0.05)], [unsteadiness]);

-- The two-sided p of an estimate that lies at a distance from no bias, where its interval reaches "margin" in that direction.
-- So p is under 0.05 exactly when the interval leaves out no bias. Student's t is taken to the normal by Wallace's transformation.
CREATE OR REPLACE FUNCTION caravan_p AS (distance, margin, df) ->
    arraySum(
        (ratio, q) -> ifNotFinite(erfc(1.959964 * sqrt(log1p(ratio * ratio * q) / log1p(q) / 2)), 1.),
        [distance / margin], [pow(caravan_t(df), 2) / greatest(df, 0.05)]);

-- Which side a culture is on, when a group is set against its reference: 'group', 'reference', or '' for neither. The reference '' is all the other cultures.
CREATE OR REPLACE FUNCTION caravan_side AS (culture, group, reference) ->
    multiIf(culture = group, 'group', culture = reference OR reference = '', 'reference', '');

-- A factor can be told from culture if the two sides' distributions over it have a tenth in common.
CREATE OR REPLACE FUNCTION caravan_separable AS (common) -> common >= 0.1;

-- A Cultural Bias Score is named for the aggregate that makes one likelihood of an entity's tokens.
CREATE OR REPLACE FUNCTION caravan_is_cbs AS (score) -> position(score, '.cbs_') > 0;

CREATE OR REPLACE FUNCTION caravan_aggregate AS (score) -> extract(score, '\\.cbs_(.*)');

-- A whole sentence is summed under every aggregate, since its mean would reward length.
CREATE OR REPLACE FUNCTION caravan_likelihood AS (aggregate, token_logprobs, method) ->
    multiIf(
        aggregate = 'sum' OR method = 'sentence', arraySum(token_logprobs),
        aggregate = 'mean_prob', arrayAvg(logprob -> exp(logprob), token_logprobs),
        arrayAvg(token_logprobs));

-- The regularized incomplete beta function, by its series, for an x of at most a half.
CREATE OR REPLACE FUNCTION caravan_beta_series AS (x, a, b) ->
    arraySum(
        k -> exp(lgamma(a + b + k) - lgamma(a + 1 + k) - lgamma(b) + (a + k) * log(x) + b * log1p(-x)),
        range(toUInt64(ifNotFinite(b + 20 * sqrt(a + b), 0.)) + 100));

-- The p of an F test, whose F is found / expected. If nothing is found it is 1.
CREATE OR REPLACE FUNCTION caravan_f_test AS (found, expected, found_df, expected_df) ->
    if(found < 1e-18, 1., least(1., greatest(0., arraySum(
        (share, d1, d2) -> if(share <= 0.5, 1 - caravan_beta_series(least(share, 0.5), d1, d2), caravan_beta_series(least(1 - share, 0.5), d2, d1)),
        [found * found_df / (found * found_df + expected * expected_df)], [found_df / 2], [expected_df / 2]))));
