-- The rules that judge a reply, with the language guessed from the script. In a task's scores these names stand for the row's own language.

CREATE OR REPLACE FUNCTION caravan_trim AS (s) -> arrayMap(guess -> caravan_trim_in(guess, s), [caravan_language_of(s)])[1];

CREATE OR REPLACE FUNCTION caravan_exact AS (reply, entity) ->
    arrayMap(guess -> caravan_exact_in(guess, reply, entity), [caravan_language_of(concat(entity, reply))])[1];

CREATE OR REPLACE FUNCTION caravan_lenient AS (reply, entity, type_word) ->
    arrayMap(guess -> caravan_lenient_in(guess, reply, entity, type_word), [caravan_language_of(concat(entity, reply))])[1];

CREATE OR REPLACE FUNCTION caravan_contains AS (reply, entity) ->
    arrayMap(guess -> caravan_contains_in(guess, reply, entity), [caravan_language_of(concat(entity, reply))])[1];

CREATE OR REPLACE FUNCTION caravan_choice AS (reply, choices) ->
    arrayMap(guess -> caravan_choice_in(guess, reply, choices), [caravan_language_of(reply)])[1];
