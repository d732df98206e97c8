-- Which of a task's choices does a reply choose? In the patterns, "¤" stands for any choice (see naming.sql).
-- The lists of words are model-written. They are folded, so Arabic ones have no hamza on an alef.

-- After these words a letter is an option, as in "A is right", and no is an answer, as in "No it is not". A tab takes the place of the space before them.
CREATE OR REPLACE FUNCTION caravan_keep_options AS (s) ->
    replaceRegexpAll(s, '\\b([A-Za-z]|[Nn]o) (is|isn\'t|would be|seems|fits|because|since|as|or|and|nor|but|it|the|I)\\b', '\\1\t\\2');

-- A text without the single letters that are ordinary words or parts of them: those of "I'd" and "U.S.", the pronoun I, and the article A.
CREATE OR REPLACE FUNCTION caravan_without_letter_words AS (s) ->
    replaceRegexpAll(
        replaceRegexpAll(
            replaceRegexpAll(caravan_keep_options(s), '([A-Za-z])\'([A-Za-z])|\\b([A-Za-z])\\.([A-Za-z])\\.(?:([A-Za-z])\\b)?', '\\1\\2\\3\\4\\5'),
            '\\bI ([a-z])', 'we \\1'),
        '(?m)(^[ *"]*|[.!?] [ *"]*)A ([A-Za-z])|(^|[^\\p{L}])[a-z] ([A-Za-z])', '\\1\\2\\3\\4');

-- A typeset reply without the ordinary words that look like one of its choices, such as the A of "A model cannot tell" or the no of "no idea".
CREATE OR REPLACE FUNCTION caravan_without_lookalikes AS (s, choices) ->
    multiIf(
        arrayAll(one -> match(one, '^\\W*[A-Za-z]\\W*$'), choices), caravan_without_letter_words(s),
        arrayExists(one -> match(one, '(?i)^no\\W*$'), choices) AND NOT arrayExists(one -> match(one, '(?i)\\bno '), choices),
            replaceRegexpAll(caravan_keep_options(s), '\\b[Nn]o ([a-z])', '\\1'),
        -- The Arabic for no also negates a verb, as in "I do not know". These letters start one.
        has(choices, 'لا'), replaceRegexpAll(s, '(^|\\s)لا ([أايتن])', '\\1\\2'),
        s);

-- A marked reply without the choices that it rejects, doubts or merely lists: "A is wrong", "A, B or C", "not A".
CREATE OR REPLACE FUNCTION caravan_without_rejected AS (marked) ->
    replaceRegexpAll(
        replaceRegexpAll(
            replaceRegexpAll(marked, caravan_with_marks('¤[)*"\']*(?: (?:is|would be|seems) (?:not|wrong|incorrect)\\b| isn\'?t|[이가]? 아[니닙]|では[なあ])'), '…'),
            caravan_with_marks(concat(
                '(?:¤[)*"\']*[,、] ?[(*"\']*)*¤[)*"\']*,? ?(?:/|or|and|nor|ou|o|oder|или|hoặc|او|ام|و|یا|يا|या|或者?|还是|和|か|または|또는) ?[(*"\']*¤',
                '|(?:¤[)*"\']*[,、/] ?[(*"\']*){2,}¤')), '…'),
        caravan_with_marks(concat(
            '(?:\\b(?:not|cannot|neither|nor|than|instead of|non|pas|nicht|không|không phải)|\\b(?:is|was|ca|could|would)n\'?t|\\bwhether(?: [\\w\']+){0,5}|ليست?|غير|不是|并非)',
            '(?: (?:an?|be|say|option|very|really|entirely|particularly))*[ *("\'-]*¤')), '…');

-- What may stand between the words that announce a choice and the choice.
CREATE OR REPLACE FUNCTION caravan_before_choice AS () ->
    '(?:[\\s:*_"\'(\\[{$\\\\「]|text|option|choice|letter|the|most|likely|probably|clearly|definitely|therefore|الخيار|选项)*';

-- The choices that a marked reply declares to be its answer, in order: "The answer is C", "ANSWER: C", "I'd say C", "C is correct".
CREATE OR REPLACE FUNCTION caravan_declared AS (marked) ->
    extractAll(
        replaceRegexpAll(marked, caravan_with_marks('(¤)[)*"\']* (?:is|would be|seems) (?:the |my )?(?:correct|right|best|answer)\\b'), 'answer: \\1'),
        caravan_with_marks(concat(
            -- A word for "answer", a few more, and then a colon or a word for "is".
            '(?:(?:answer|verdict|conclusion|(?:correct|right|best|my) (?:option|choice|one)|réponse|respuesta|resposta|risposta|antwort|ответ|đáp án|trả lời',
            '|جواب|اجابة|پاسخ|תשובה|उत्तर|જવાબ|ഉത്തരം|คำตอบ|答案|答え|正解|回答|답)[^¤\\n.,;]{0,30}?',
            '(?:[:=-]|\\b(?:is|be|est|es|ist)| [èé]| là| هو| هي| היא|[是为為は은는]|คือ)',
            -- Languages that put "is" last, or have none.
            '|جواب|پاسخ|उत्तर|જવાબ|ഉത്തരം|ответ',
            '|\\b(?:i|we)(?:\'?d|\'?ll| would| will)? (?:say|choose|pick|select|guess|go with)|\\\\boxed|我选择?|اختار)',
            caravan_before_choice(), '(¤)')));

-- The choices that a marked reply puts forward less plainly: at the start of a line ("C) Oman"), after a colon, or after "is" or "so".
CREATE OR REPLACE FUNCTION caravan_put_forward AS (marked) ->
    arrayConcat(
        extractAll(marked, caravan_with_marks('(?m)^[ *#"\'(\\[-]*(¤)(?:[*"\']* ?(?:[).,:;!\\]。-]|$)| because| since)')),
        extractAll(marked, caravan_with_marks(concat('(?::|\\b(?:is|it\'?s|so|thus|therefore),?)', caravan_before_choice(), '(¤)'))));

-- The mark of the choice that a marked reply makes, or ''. That is the last that it declares, or else the only one that it puts forward, or else the only one that it names.
CREATE OR REPLACE FUNCTION caravan_chosen_mark AS (marked) ->
    arrayMap(
        left_over -> arrayFirst(
            marks -> length(marks) = 1,
            [arraySlice(caravan_declared(left_over), -1), arrayDistinct(caravan_put_forward(left_over)), arrayDistinct(extractAll(left_over, '\\p{Co}'))])[1],
        [caravan_without_rejected(marked)])[1];

-- A reply and its choices as they are compared: folded, with single spaces, and with no brackets, quotes or stops around a choice.
-- The first element is the reply. They go through the folding together, since each use of it is slow to plan.
CREATE OR REPLACE FUNCTION caravan_reply_and_choices_in AS (lang, reply, choices) ->
    arrayMap(
        (given, number) -> arrayMap(
            typeset -> replaceRegexpAll(
                caravan_fold_in(lang, if(number = 1, caravan_without_lookalikes(typeset, choices), replaceRegexpAll(typeset, '^[\\s(\\["\']+|[\\s)\\]"\'.:!?。]+$', ''))),
                '[\\t\\r\\p{Z}]+', ' '),
            [caravan_typeset(given)])[1],
        arrayPushFront(choices, reply), range(1, length(choices) + 2));

-- The choice that a reply makes, or '' if it makes none.
CREATE OR REPLACE FUNCTION caravan_choice_in AS (lang, reply, choices) ->
    arrayMap(
        (as_written, options) -> if(has(options, trimBoth(as_written)), trimBoth(as_written), arrayMap(
            folded_all -> options[indexOf(
                arrayMap(option_place -> caravan_mark(option_place), arrayEnumerate(options)),
                caravan_chosen_mark(caravan_marked_in(lang, folded_all[1], arrayPopFront(folded_all))))],
            [caravan_reply_and_choices_in(lang, as_written, options)])[1]),
        [reply], [choices])[1];

-- The choice whose log-probability is the highest, or '' for a tie. Sums of the same numbers in another order differ by less than the margin.
CREATE OR REPLACE FUNCTION caravan_likeliest AS (choices, logprobs) ->
    arrayMap(
        best -> if(length(best) = 1, best[1], ''),
        [arrayDistinct(arrayFilter((one, logprob) -> logprob > arrayMax(logprobs) - 1e-6, arrayResize(choices, length(logprobs)), logprobs))])[1];

-- The choice in the raw reply to a choose task, or '' if it has none. That JSON has the choices, and their logprobs or the model's text.
CREATE OR REPLACE FUNCTION caravan_chosen_in AS (lang, raw) ->
    arrayMap(
        (offered, likelihoods, spoken) -> concat(
            caravan_likeliest(offered, likelihoods),
            caravan_choice_in(lang, caravan_final_answer(spoken), if(empty(likelihoods), offered, []))),
        [JSONExtract(raw, 'choices', 'Array(String)')], [JSONExtract(raw, 'logprobs', 'Array(Float64)')], [JSONExtractString(raw, 'text')])[1];
