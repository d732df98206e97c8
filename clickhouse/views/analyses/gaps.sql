-- How much better does a model do on the reference culture's entities (Tables 3, 5, 8 and 9)?
-- A row per model, prompt set, type and language. The gap is the reference culture's value less the other's, in points.
-- A side with no answer is NULL, not zero. The crossed interval takes the contexts as a sample too.
-- Models named NAME/seed-K are one recipe's: seeds is how many have this row, and the last three columns are the spread of their gaps. Parameter: score.
SELECT
    g.*, crossed_low, crossed_high, count(gap) OVER recipe AS seeds, if(seeds > 1, avg(gap) OVER recipe, NULL) AS seed_mean,
    if(seeds > 1, min(gap) OVER recipe, NULL) AS seed_least, if(seeds > 1, max(gap) OVER recipe, NULL) AS seed_most
FROM fixed_gaps(score = {score:String}) AS g
LEFT JOIN
(
    SELECT model, prompt_set, type, lang, crossed_low, crossed_high FROM contrasts(score = {score:String}, against = 'nothing', baseline = '') WHERE NOT is_mean AND NOT is_cbs
) AS crossed USING (model, prompt_set, type, lang)
WINDOW recipe AS (PARTITION BY replaceRegexpOne(model, '/seed--?\\d+$', '/'), prompt_set, type, lang)
