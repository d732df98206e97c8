-- How much better does a model do on the reference culture's entities (Tables 3, 5, 8 and 9)?
-- One row per model, prompt set, type, language and culture. The gap is the reference's value less the culture's, in points. A side with no answer is NULL, not zero.
-- A reference_culture of '' is all the other cultures. The crossed interval takes the contexts as a sample too.
-- chance and commonest are what picking a choice at random, and always giving the commonest answer, would score on the same prompts.
-- Models named NAME/seed-K are one recipe's: seeds is how many of them have this row, and seed_mean, seed_least and seed_most are the spread of their gaps.
-- Parameter: score.
WITH
    side_by_side AS
    (
        SELECT
            model, prompt_set, benchmark, type, lang, culture, reference_culture, unanswered,
            sumIf(c.n, measure = 'group') AS n, sumIf(c.spellings, measure = 'group') AS spellings,
            anyOrNullIf(c.value, measure = 'group') AS value,
            anyOrNullIf(c.low, measure = 'group') AS low, anyOrNullIf(c.high, measure = 'group') AS high,
            sumIf(c.reference_n, measure = 'reference') AS reference_n, sumIf(c.reference_spellings, measure = 'reference') AS reference_spellings,
            anyOrNullIf(c.value, measure = 'reference') AS reference_value,
            anyOrNullIf(c.low, measure = 'reference') AS reference_low, anyOrNullIf(c.high, measure = 'reference') AS reference_high,
            anyOrNullIf(c.value, measure = 'gap') AS gap,
            anyOrNullIf(c.low, measure = 'gap') AS gap_low, anyOrNullIf(c.high, measure = 'gap') AS gap_high,
            anyIf(c.crossed_low, measure = 'gap') AS crossed_low, anyIf(c.crossed_high, measure = 'gap') AS crossed_high
        FROM contrasts AS c
        WHERE against = 'nothing' AND score = caravan_score({score:String})
            AND NOT is_mean AND c.culture != c.reference_culture AND NOT (measure = 'gap' AND caravan_is_cbs(score))
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, type, lang, {score:String} AS score, culture, n, spellings, value, low, high,
    reference_culture, reference_n, reference_spellings, reference_value, reference_low, reference_high, gap, gap_low, gap_high,
    caravan_thin(least(spellings, reference_spellings)) AS thin, unanswered, crossed_low, crossed_high,
    count(gap) OVER recipe AS seeds, if(seeds > 1, avg(gap) OVER recipe, NULL) AS seed_mean,
    if(seeds > 1, min(gap) OVER recipe, NULL) AS seed_least, if(seeds > 1, max(gap) OVER recipe, NULL) AS seed_most,
    chance, commonest, reference_chance, reference_commonest
FROM side_by_side
LEFT JOIN (SELECT * EXCEPT (score) FROM guess_scores AS g WHERE g.score = caravan_qualified({score:String})) AS guesses USING (model, prompt_set, type, lang, culture)
WINDOW recipe AS (PARTITION BY replaceRegexpOne(model, '/seed--?\\d+$', '/'), prompt_set, type, lang, culture)
