-- Which of the sets asked of each model are not sealed, so that their answers must be read?
SELECT DISTINCT model, prompt_set
FROM subscriptions
WHERE (model, prompt_set) NOT IN (SELECT model, prompt_set FROM sealed)
