-- Each of these three gives a parameter back, and turns a misspelt one into an error.
CREATE OR REPLACE FUNCTION caravan_rule AS (name) ->
    toString(CAST(name AS Enum8(
        'default', 'word', 'clitic', 'substring', 'documents', 'aliases', 'pairs', 'pair_sentences', 'pairs_aliases', 'pair_sentences_aliases')));

CREATE OR REPLACE FUNCTION caravan_polysemy AS (name) -> toString(CAST(name AS Enum8('default', 'exact', 'any')));

CREATE OR REPLACE FUNCTION caravan_normalization AS (name) -> toString(CAST(name AS Enum8('none', 'fold')));

-- Whether a counting rule counts an entity together with a value, and not by itself.
CREATE OR REPLACE FUNCTION caravan_is_paired AS (rule) -> startsWith(rule, 'pair');

-- The counting rule that a parameter stands for in a language.
CREATE OR REPLACE FUNCTION caravan_rule_in AS (lang, name) -> if(caravan_rule(name) = 'default', caravan_default_rule(lang), name);

-- A score is TASK.SCORE. Those of the paper's tasks may be named without their task.
CREATE OR REPLACE FUNCTION caravan_qualified AS (name) ->
    concat(multiIf(name IN ('exact', 'lenient', 'contains'), 'qa.', name IN ('f1', 'f1_strict'), 'ner.', match(name, '^cbs_[a-z_]+$'), 'infill.', ''), name);

-- The four parameters that decide how the factors of a gap are measured, as one text.
CREATE OR REPLACE FUNCTION caravan_settings AS (rule, normalization, overlap_normalization, polysemy) ->
    concat_ws(' ', caravan_rule(rule), caravan_normalization(normalization), caravan_normalization(overlap_normalization), caravan_polysemy(polysemy));
