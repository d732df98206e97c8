-- The scores of the paper's tasks may be named without their task.
CREATE OR REPLACE FUNCTION caravan_qualified AS (name) ->
    concat(multiIf(name IN ('exact', 'lenient', 'contains'), 'qa.', name IN ('f1', 'f1_strict'), 'ner.', match(name, '^cbs_[a-z_]+$'), 'infill.', ''), name);

-- robustness keeps the rows that it was released with. findings tries every variant.
CREATE OR REPLACE FUNCTION caravan_in_robustness AS (score) -> score != 'ner.f1_strict';
