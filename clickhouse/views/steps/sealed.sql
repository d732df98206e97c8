-- Which of the sets asked of each model are summed up, on today's basis?
SELECT basis, model, prompt_set FROM seals WHERE basis IN (SELECT basis FROM bases)
