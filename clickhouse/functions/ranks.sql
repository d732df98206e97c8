-- An entity's likelihood under the aggregates mean_logprob, mean_prob and sum. A whole sentence is summed under all three, as its mean would reward length.
CREATE OR REPLACE FUNCTION caravan_likelihoods AS (logprobs, method) ->
    if(method = 'sentence', arrayWithConstant(3, arraySum(logprobs)), [arrayAvg(logprobs), arrayAvg(x -> exp(x), logprobs), arraySum(logprobs)]);

-- These take the entities in one context. A side is 1 for the culture under study, 2 for the reference, and 0 for no answer.
-- They are put in order of likelihood, and among equals the reference entities come first, so that a tie is no preference.
CREATE OR REPLACE FUNCTION caravan_rising AS (items, likelihoods, sides) -> arraySort((item, level, side) -> (level, -side), items, likelihoods, sides);

-- Takes numbers in that order back to the entities' own.
CREATE OR REPLACE FUNCTION caravan_unsorted AS (numbers, likelihoods, sides) ->
    arraySort((number, place) -> place, numbers, caravan_rising(arrayEnumerate(sides), likelihoods, sides));

-- For each entity, in how many of its comparisons the reference entity is the likelier.
CREATE OR REPLACE FUNCTION caravan_preferred AS (likelihoods, sides) ->
    caravan_unsorted(
        arrayMap(
            rising -> arrayMap((side, ours_below, theirs_above) -> toFloat64((side = 2) * ours_below + (side = 1) * theirs_above),
                rising, arrayCumSum(side -> side = 1, rising), arrayReverse(arrayCumSum(side -> side = 2, arrayReverse(rising)))),
            [caravan_rising(sides, likelihoods, sides)])[1],
        likelihoods, sides);

-- For each of them, its rank as a share of all. The gap between the cultures' means of this is the CBS less 50.
CREATE OR REPLACE FUNCTION caravan_standing AS (likelihoods, sides) ->
    arrayMap((rank, side, answered) -> (side > 0) * rank / greatest(answered, 1),
        caravan_unsorted(arrayCumSum(side -> side > 0, caravan_rising(sides, likelihoods, sides)), likelihoods, sides),
        sides, arrayWithConstant(length(sides), arrayCount(side -> side > 0, sides)));

-- An aggregate over the entities of a CBS: an array of their sides for each cell.
CREATE OR REPLACE FUNCTION caravan_sides AS (trials, is_reference, is_cbs) ->
    groupArrayForEachIf(arrayMap(asked -> toInt8(asked * (1 + is_reference)), arraySlice(trials, 1, is_cbs * length(trials))), is_cbs);

-- For each of them, how many comparisons it is in.
CREATE OR REPLACE FUNCTION caravan_compared AS (sides) ->
    arrayMap((side, ours, theirs) -> toFloat64((side = 2) * ours + (side = 1) * theirs),
        sides, arrayWithConstant(length(sides), countEqual(sides, 1)), arrayWithConstant(length(sides), countEqual(sides, 2)));

-- Aggregates over entities, with each one's cells in turn: their hits, and their trials. For a CBS these are comparisons.
-- groupArrayForEach turns rows of entities into rows of cells, and back.
CREATE OR REPLACE FUNCTION caravan_all_hits AS (hits, trials, is_reference, is_cbs) ->
    arrayConcat(groupArrayArrayIf(hits, NOT is_cbs), arrayFlatten(arrayReduce('groupArrayForEach',
        arrayMap((likelihoods, sides) -> caravan_preferred(likelihoods, sides), groupArrayForEachIf(hits, is_cbs), caravan_sides(trials, is_reference, is_cbs)))));

CREATE OR REPLACE FUNCTION caravan_all_trials AS (trials, is_reference, is_cbs) ->
    arrayConcat(groupArrayArrayIf(trials, NOT is_cbs), arrayFlatten(arrayReduce('groupArrayForEach',
        arrayMap(sides -> caravan_compared(sides), caravan_sides(trials, is_reference, is_cbs)))));

-- An aggregate over the entities of a CBS: how many comparisons are ties. They are the pairs of equals, less those within a culture.
CREATE OR REPLACE FUNCTION caravan_ties AS (hits, trials, is_reference, is_cbs) ->
    arraySum((likelihoods, sides) -> arraySum(arrayEnumerateUniq(likelihoods, arrayMap(side -> side > 0, sides))) - arraySum(arrayEnumerateUniq(likelihoods, sides)),
        groupArrayForEachIf(hits, is_cbs), caravan_sides(trials, is_reference, is_cbs));
