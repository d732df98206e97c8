-- floor(log10(occurrences)): -1 for zero, and 6 from a million up.
CREATE OR REPLACE FUNCTION caravan_bin AS (occurrences) -> toInt8(if(occurrences = 0, -1, least(6, floor(log10(occurrences + 0.5)))));

CREATE OR REPLACE FUNCTION caravan_bin_name AS (bin) ->
    transform(bin, [-1, 0, 1, 2, 3, 4, 5], ['0', '1-9', '10-99', '100-999', '1k-10k', '10k-100k', '100k-1M'], '1M+');

-- The least count of a bin of token counts. Byte-level tokenizers need the wide ones.
CREATE OR REPLACE FUNCTION caravan_token_bin AS (tokens) -> toUInt8(roundDown(tokens, [0, 1, 2, 3, 4, 5, 7, 9, 13, 17]));

-- The power of ten that starts a number's bin, with its sign: 100 for 250, -0.1 for -0.5, and 0 for 0.
CREATE OR REPLACE FUNCTION caravan_decade AS (number) -> if(number = 0, 0., sign(number) * toFloat64(concat('1e', toString(floor(log10(abs(number)) + 1e-12)))));

-- A spelling's bin under each factor, by the factor's name.
CREATE OR REPLACE FUNCTION caravan_bins AS (frequency, polysemy, overlap, tokens, column_names, column_levels) ->
    mapFromArrays(arrayConcat(['frequency', 'polysemy', 'overlap', 'tokens'], column_names), arrayConcat([frequency, polysemy, overlap, tokens], column_levels));
