-- What is the interval of each CBS of the open sets, with the contexts as a sample too? Read crossed_cbs, which has sealed sets too.
SELECT basis, c.model AS model, prompt_set, type, lang, substring(caravan_score(score), 5) AS aggregate, crossed_low AS wide_low, crossed_high AS wide_high
FROM contrasts(score = '*.open_cbs', against = 'nothing', baseline = '') AS c
INNER JOIN bases AS b ON b.model = c.model AND b.task = caravan_task(c.score)
WHERE NOT is_mean
