-- floor(log10(count)): -1 for zero, and 6 from a million up.
CREATE OR REPLACE FUNCTION caravan_bin AS (occurrences) ->
    toInt8((occurrences >= 1) + (occurrences >= 10) + (occurrences >= 100) + (occurrences >= 1000)
        + (occurrences >= 10000) + (occurrences >= 100000) + (occurrences >= 1000000) - 1);

CREATE OR REPLACE FUNCTION caravan_bin_name AS (bin) -> ['0', '1-9', '10-99', '100-999', '1k-10k', '10k-100k', '100k-1M', '1M+'][bin + 2];

-- The least count of a bin of token counts. Byte-level tokenizers need the wide ones.
CREATE OR REPLACE FUNCTION caravan_token_bin AS (tokens) -> toUInt8(roundDown(tokens, [0, 1, 2, 3, 4, 5, 7, 9, 13, 17]));
