-- One row per model, prompt set, entity, language, context, paraphrase and choice, for the prompts whose choices were ranked by likelihood.
-- logprob is the choice's score, as method says: 'likelihood' after the prompt, or in a whole statement 'statement', 'pseudo_likelihood' or 'sentinel'.
-- rank is 1 for the likeliest, and ties share a rank. is_chosen is 0 for a tie, which chooses nothing. is_right is NULL if the task has no answer.
WITH ranked AS
(
    SELECT
        benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task, CAST(context_id AS String) AS asked_as, method, answer,
        JSONExtract(reply, 'choices', 'Array(String)') AS choices, JSONExtract(reply, 'logprobs', 'Array(Float64)') AS logprobs,
        arrayReverseSort(logprobs) AS from_likeliest, caravan_likeliest(choices, logprobs) AS chosen, caravan_items(answer) AS right_answers
    FROM answers FINAL
    WHERE (model, prompt_set) IN (SELECT model, prompt_set FROM runs WHERE task IN (SELECT task FROM tasks WHERE ask = 'choose')) AND error = '' AND notEmpty(logprobs)
)
SELECT
    benchmark, entity_id, type, culture, country, lang, text, model, prompt_set, task, treatment,
    substringIndex(asked_as, '/', 1) AS context_id, toUInt8OrDefault(extract(asked_as, '/(.*)'), toUInt8(1)) AS paraphrase,
    method, choice, logprob, rank,
    choice = chosen AS is_chosen, if(answer = '', NULL, has(right_answers, choice)) AS is_right
FROM ranked
INNER JOIN (SELECT model, prompt_set, treatment FROM runs) AS asked USING (model, prompt_set)
ARRAY JOIN choices AS choice, logprobs AS logprob, arrayMap(own -> indexOf(from_likeliest, own), logprobs) AS rank
