-- How did each model do on each entity, under each of a task's scores? The columns are those of open_scores, and
-- seen, which says that a token classifier saw the entity in fine-tuning.
SELECT *, toUInt8(seen_key != '' AND (model, seen_key) IN (SELECT model, caravan_seen_key(text) FROM seen_entities)) AS seen
FROM
(
    SELECT * FROM merge(currentDatabase(), '^open_scores$') WHERE _table = (SELECT if(has_sets, 'open_scores', '') FROM open_work)
    UNION ALL
    SELECT * FROM score_rows FINAL WHERE (basis, model, prompt_set) IN (SELECT basis, model, prompt_set FROM sealed)
)
WHERE prompt_set NOT IN set_aside
