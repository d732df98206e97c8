-- One row per run, score, type, language, culture, row of factor_choices and factor: the factor's part of the gap, as a share.
-- SQL says a regression badly, so Go fills this table. It reads regressed_spellings and factor_bins, and internal/regression has the method.
CREATE TEMPORARY TABLE fitted_parts
(
    unit                UInt64,
    score               String,
    type                String,
    culture             String,
    choice              UInt64,
    factor              String,
    gap                 Float64,
    part                Float64,
    variance            Float64,
    df                  Float64,
    common              Float64, -- How much of the two sides' distributions over the factor is the same.
    without_influential Float64,
    influential         Array(String),
    spellings           UInt64,
    reference_spellings UInt64
)
