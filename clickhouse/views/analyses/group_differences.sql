-- Do the cultures' scores differ at all? One row per model, prompt set, type and language that has more than two cultures.
-- spread is the standard deviation of their scores in points, less what chance would give. f and p are Brown and Forsythe's test over spellings.
-- crossed_p takes the contexts as the sample, and is NULL with fewer than 5. Parameter: score (not a CBS).
SELECT model, prompt_set, benchmark, type, lang, score, cultures, spellings, lowest, highest, spread, f, between_df, within_df, p, crossed_p, unanswered
FROM spreads
WHERE score = caravan_score({score:String})
