-- How often does a model prefer an entity of the reference culture to this one (the Cultural Bias Score, section 3.2)?
-- A row per model, prompt set, language, aggregate and entity of the culture under study. cbs is a percentage
-- of n comparisons: one for each reference entity in each context. A tie is no preference.
SELECT
    model, prompt_set, benchmark, entity_id, type, culture, country, lang, text, aggregate, method, contexts,
    n, preferred, 100 * preferred / nullIf(n, 0) AS cbs, unanswered
FROM rankings AS r
INNER JOIN (SELECT model, prompt_set, unanswered FROM probes) AS sets USING (model, prompt_set)
WHERE prompt_set NOT IN (SELECT prompt_set FROM control_sets)
