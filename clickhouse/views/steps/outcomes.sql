-- What did each entity score in each context and paraphrase? The columns are those of open_outcomes.
-- Entities that a token classifier saw in fine-tuning are left out, and treated sets are not. Parameter: score, as named_scores takes it; '*.open_cbs' leaves out sealed sets.
SELECT *
FROM
(
    SELECT * FROM merge(currentDatabase(), '^open_outcomes$') WHERE _table = (SELECT if(has_sets, 'open_outcomes', '') FROM open_work)
    UNION ALL
    SELECT * FROM outcome_rows FINAL WHERE {score:String} != '*.open_cbs' AND (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
)
WHERE score IN (SELECT score FROM named_scores(score = {score:String}))
    AND NOT (seen_key != '' AND (model, seen_key) IN (SELECT model, caravan_seen_key(text) FROM seen_entities))
SETTINGS max_block_size = 4096
