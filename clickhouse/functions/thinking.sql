-- What a model generates can hold its thinking, and tokens that were meant for the server. These functions find the answer among them.
-- The first three patterns are also in internal/model/thinking.go, which reads a reply as it arrives.

CREATE OR REPLACE FUNCTION caravan_thinking_starts AS () -> concat(
    '<(?:\\w+:)?(?:think|thinking|thought|reasoning)>|\\[THINK\\]|◁think▷|<\\|(?:begin_of_thought|START_THINKING|inner_prefix)\\|>',
    -- The channels of gpt-oss and Gemma, and what is left of the first where a server drops special tokens.
    '|<\\|channel\\|?>(?:analysis|commentary|thought)|^analysis\\p{Lu}');

CREATE OR REPLACE FUNCTION caravan_thinking_ends AS () -> concat(
    '</(?:\\w+:)?(?:think|thinking|thought|reasoning)>|\\[/THINK\\]|◁/think▷|<\\|(?:end_of_thought|END_THINKING|inner_suffix)\\|>',
    '|<channel\\|>|<\\|channel\\|>final(?:[^<]*<\\|constrain\\|>)?[^<]*<\\|message\\|>|assistantfinal');

-- Anything of the form <|name|>, and the tokens of the families that write theirs in another way. <unk> stands for text, and is not one.
CREATE OR REPLACE FUNCTION caravan_control_token AS () -> concat(
    '<[|｜][^<>\\s]{1,40}>|<[^<>\\s]{1,40}\\|>|\\[\\|\\w+\\|\\]|\\[/?INST\\]',
    '|</?(?:s|bos|eos|pad|answer|response|start_of_turn|end_of_turn|extra_id_\\d+|seed:[be]os)>');

-- The control tokens that end the model's turn or start another. A server that does not stop at one lets the model talk to itself.
CREATE OR REPLACE FUNCTION caravan_turn_ends AS () -> concat(
    '(?i:<[|｜][^<>\\s]*(?:end|eo[mst]|return|user|im_start)[^<>\\s]*>)',
    '|</s>|<(?:seed:)?eos>|<end_of_turn>|<turn\\|>|\\[\\|endofturn\\|\\]|\\[INST\\]|</answer>|</response>');

-- What stands before the answer in a turn: anything up to an <answer> tag, the header with the speaker's name, and other control tokens.
CREATE OR REPLACE FUNCTION caravan_turn_opening AS () -> concat(
    '(?s)^(?:.*<answer>|\\s*(?:<\\|(?:start|im_start|start_header_id)\\|>|<start_of_turn>|<\\|turn>)(?:assistant|model)|\\s*(?:', caravan_control_token(), '))+\\s*');

-- What follows the last thinking. A chat template may open that block, so only its end is looked for.
CREATE OR REPLACE FUNCTION caravan_without_thinking AS (s) -> replaceRegexpOne(s, concat('(?s)^.*(?:', caravan_thinking_ends(), ')\\s*'), '');

-- The model's answer: what follows its thinking, up to the end of its turn, less control tokens.
CREATE OR REPLACE FUNCTION caravan_final_answer AS (s) ->
    replaceRegexpAll(
        replaceRegexpOne(caravan_without_thinking(s), caravan_turn_opening(), ''),
        concat('(?s)\\s*(?:', caravan_turn_ends(), ').*|', caravan_control_token()), '');

-- Whether a text is thinking that never ends, or that has no answer after it.
CREATE OR REPLACE FUNCTION caravan_unfinished AS (s) ->
    match(caravan_without_thinking(s), caravan_thinking_starts())
    OR match(s, concat('(?:', caravan_thinking_ends(), ')(?:\\s|', caravan_control_token(), ')*$'));
