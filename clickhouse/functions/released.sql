-- The scores of the paper's tasks may be named without their task.
CREATE OR REPLACE FUNCTION caravan_qualified AS (name) ->
    concat(multiIf(name IN ('exact', 'lenient', 'contains'), 'qa.', name IN ('f1', 'f1_strict'), 'ner.', match(name, '^cbs_[a-z_]+$'), 'infill.', ''), name);
