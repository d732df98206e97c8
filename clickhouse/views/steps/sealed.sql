-- Which of the sets asked of each model are summed up, on today's basis?
-- A scalar subquery is planned and run once in a query, however many views have it. Any other is planned for each.
SELECT (arrayJoin((SELECT groupArray((s.basis, s.model, s.prompt_set)) FROM seals AS s WHERE s.basis IN (SELECT b.basis FROM bases AS b))) AS seal).1 AS basis, seal.2 AS model, seal.3 AS prompt_set
