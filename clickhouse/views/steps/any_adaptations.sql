-- adaptations, left unplanned in a store that has no control set, as open_work explains.
SELECT * FROM merge(currentDatabase(), '^adaptations$') WHERE _table = (SELECT if(count() > 0, 'adaptations', '') FROM control_sets)
