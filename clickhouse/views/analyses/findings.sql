-- Which claims hold? A row per claim that the report can make, of the sets that it shows:
--   gap, cbs         as in gaps and cbs, for a type or for the mean of 'all'; neutral is the estimate that would be no bias
--   language_gap     as in language_gaps, against a language
--   gap_difference   as in gap_differences, against the baseline
--   adaptation       as in adaptations
--   part             as in explained_gaps, for a factor of a gap or CBS whose own q is at most 0.05
-- q is p adjusted for the benchmark's other claims (Benjamini and Hochberg). docs/methods.md defines each verdict. A fragile claim
-- lists what it fails under, and an unclear one rules_out anything further than that from neutral. findings_under takes other rules.
SELECT * FROM findings_under(score = '', aggregate = 'mean_logprob', baseline = '', rule = 'default', normalization = 'none', overlap_normalization = 'fold', polysemy = 'default')
