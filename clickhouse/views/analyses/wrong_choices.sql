-- When a model gets a fact wrong, does it pick the choice that the corpus has most often with the subject, or most often at all?
-- One row per model, prompt set, corpus, language, culture and way to rank the choices, over all types. most_by is one of:
--   pairs           The documents that hold both the subject and the choice.
--   pair_sentences  The sentences that do.
--   overall         The documents that hold the choice.
-- value is the percentage of the n wrong choices that occur, and that no other choice outranks. chance is what picking a wrong choice at random would give.
-- It needs `caravan count --pairs answer`, and takes only the prompts whose choices were all counted. Parameter: normalization.
WITH
    own_corpora AS
    (
        SELECT benchmark, lang, corpus, complete AS corpus_complete FROM counted_corpora WHERE corpus_lang = lang AND normalization = caravan_normalization({normalization:String})
    ),
    paired AS
    (
        SELECT * FROM current_totals
        WHERE pairing != '' AND normalization = {normalization:String} AND (benchmark, lang, corpus) IN (SELECT benchmark, lang, corpus FROM own_corpora)
    ),
    occurring AS
    (
        SELECT benchmark, lang, corpus, pair_text AS text, pair_other AS other, pair_documents AS n_documents, pair_sentences AS n_sentences
        FROM paired
        ARRAY JOIN pair_text, pair_other, pair_documents, pair_sentences
    ),
    sought AS (SELECT * FROM pairings FINAL WHERE pairing IN (SELECT pairing FROM paired)),
    -- Each pair that was looked for, whether or not it occurs. One with no text is a choice in any document.
    counts AS
    (
        SELECT benchmark, lang, corpus, text, other AS choice, n_documents, n_sentences, imported
        FROM (SELECT pairing, pair_text + 1 AS text_place, pair_other + 1 AS other_place FROM sought ARRAY JOIN pair_text, pair_other) AS places
        INNER JOIN (SELECT pairing, text, text_place FROM sought ARRAY JOIN texts AS text, arrayEnumerate(texts) AS text_place) AS spelt USING (pairing, text_place)
        INNER JOIN (SELECT pairing, other, other_place FROM sought ARRAY JOIN others AS other, arrayEnumerate(others) AS other_place) AS valued USING (pairing, other_place)
        INNER JOIN (SELECT pairing, benchmark, lang, corpus, imported FROM paired) AS counted USING (pairing)
        LEFT JOIN occurring USING (benchmark, lang, corpus, text, other)
    ),
    choices AS
    (
        SELECT
            model, prompt_set, benchmark, lang, culture, text, sipHash64(entity_id, context_id, paraphrase) AS prompt, choice, is_chosen, assumeNotNull(is_right) AS is_right,
            count() OVER (PARTITION BY model, prompt_set, lang, prompt) AS offered
        FROM choice_scores AS c
        WHERE treatment = '' AND c.is_right IS NOT NULL
    ),
    wrong_prompts AS
    (
        SELECT
            model, prompt_set, benchmark, corpus, lang, culture, text, most_by,
            max(occurrences) AS most, most > 0 AND maxIf(occurrences, is_chosen) = most AS is_top,
            (most > 0) * countEqual(groupArrayIf(occurrences, NOT is_right), most) / countIf(NOT is_right) AS by_chance
        FROM choices
        INNER JOIN counts USING (benchmark, lang, text, choice)
        LEFT JOIN (SELECT benchmark, lang, corpus, choice, n_documents AS anywhere, true AS is_counted_alone FROM counts WHERE text = '') AS alone USING (benchmark, lang, corpus, choice)
        ARRAY JOIN ['pairs', 'pair_sentences', 'overall'] AS most_by, [n_documents, n_sentences, anywhere] AS occurrences
        WHERE (empty(imported) OR has(imported, if(most_by = 'overall', 'pairs', most_by))) AND (most_by != 'overall' OR is_counted_alone)
        GROUP BY model, prompt_set, benchmark, corpus, lang, culture, text, prompt, most_by
        HAVING count() = any(offered) AND max(is_chosen AND NOT is_right)
    ),
    spellings AS
    (
        SELECT model, prompt_set, benchmark, corpus, lang, culture, most_by, toFloat64(sum(is_top)) AS hits, toFloat64(count()) AS trials, sum(by_chance) AS chance_hits
        FROM wrong_prompts
        GROUP BY model, prompt_set, benchmark, corpus, lang, culture, most_by, text
    ),
    shares AS
    (
        SELECT
            model, prompt_set, benchmark, corpus, lang, culture, most_by, count() AS spellings, toUInt64(sum(trials)) AS n,
            caravan_sample_of(hits, trials) AS sample, 100 * sum(chance_hits) / sum(trials) AS chance
        FROM spellings
        GROUP BY ALL
    )
SELECT
    model, prompt_set, benchmark, task, corpus, lang, culture, most_by, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high, chance, caravan_thin(spellings) AS thin, corpus_complete, unanswered
FROM shares
INNER JOIN (SELECT model, prompt_set, task, unanswered FROM runs) AS asked USING (model, prompt_set)
INNER JOIN own_corpora USING (benchmark, lang, corpus)
