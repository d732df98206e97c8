-- Is any set open? Planning the views over open sets takes longer than most queries run. So they are read
-- through merge() with a condition on _table, which is the one way to have ClickHouse leave a view unplanned.
SELECT count() > 0 AS has_sets FROM open_sets
