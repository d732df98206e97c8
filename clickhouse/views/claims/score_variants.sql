-- Which scores are rules for the same thing? A claim is made of headline, and tried under the others. variant is '' for the headline itself.
-- Parameters: score and aggregate, which choose among them; otherwise a task's first is taken.
WITH s.score = caravan_qualified({score:String}) OR name = concat('cbs_', {aggregate:String}) AS is_chosen
SELECT
    s.score AS score, s.task AS task, better,
    first_value(s.score) OVER (PARTITION BY s.task, multiIf(place = 0, '.cbs', is_variant, '.variants', name) ORDER BY NOT is_chosen, place, name) AS headline,
    multiIf(s.score = headline, '', place = 0, concat('aggregate = ', substring(name, 5)), concat('score = ', name)) AS variant
FROM scores AS s
WHERE NOT is_control
