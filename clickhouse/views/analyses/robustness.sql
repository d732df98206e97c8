-- Does a finding hold under the other counting, scoring and polysemy rules, and with repeated spellings merged?
-- One row per model, prompt set, corpus, type, language, culture, finding and variant. A variant changes one rule of the parameters, and is
-- here if the finding depends on that rule. difference is how many points worse the finding's entities do than the rest:
--   gap        The culture's entities, against the reference's.
--   frequency  Of the culture's entities, those that occur 10 times or more per million of the corpus's unit.
--   polysemy   Those that are polysemous.
--   overlap    Those that occur once per million or more in other languages.
--   tokens     Those of one token.
-- Imported counts have those two findings only if the corpus's size was given.
-- Under a rule of pairs, frequency and overlap take the entities whose pair occurs at all, and the variants are the other rules of pairs.
-- verdict is the sign that the interval supports, or 0. holds says that it is the same as under the parameters.
-- The other scores are those that the task's file lists as variants. Parameters: score (not a CBS), rule, normalization, overlap_normalization, polysemy.
WITH
    caravan_score({score:String}) AS given_score,
    -- Each spelling, under each way to score it.
    scored AS
    (
        SELECT
            model, prompt_set, type, lang, culture, spelling_id, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key, n, score_variant,
            s.hits / if(score_variant = 'spellings merged', entities, 1) AS hits, s.trials / if(score_variant = 'spellings merged', entities, 1) AS trials
        FROM spelling_scores AS s
        ARRAY JOIN if(score = given_score, ['as given', 'spellings merged'], [concat('score = ', substringIndex(score, '.', -1))]) AS score_variant
        WHERE NOT caravan_is_cbs(score) AND score IN
        (
            SELECT score FROM scores
            WHERE score = given_score OR (task = caravan_task(given_score) AND is_variant AND given_score IN (SELECT score FROM scores WHERE is_variant))
        )
    ),
    scored_spellings AS (SELECT spelling_id FROM spelling_scores WHERE score = given_score),
    studied AS
    (
        SELECT *, toUInt8(score_variant = 'as given') AS is_given_score
        FROM scored
        WHERE (model, prompt_set, culture) IN (SELECT model, prompt_set, arrayJoin(groups) FROM runs)
    ),
    -- Whether each spelling is one of a finding's entities, under each rule. A variant of '' is the rule that was given.
    -- That rule is tried with every score, and the others only with the score that was given.
    counted AS
    (
        SELECT
            count_key, finding, corpus AS counted_in, occurrences > 0 AND (caravan_is_paired(rule) OR occurrences * 1e6 >= per_million * corpus_words) AS is_picked,
            if(rule = caravan_rule_in(lang, {rule:String}), '', concat('rule = ', rule)) AS rule_variant, arrayJoin(if(rule_variant = '', [0, 1], [1])) AS is_given_score
        FROM
        (
            SELECT spelling_id, count_key, 'frequency' AS finding, corpus, lang, rule, occurrences, corpus_words, 10 AS per_million
            FROM frequencies WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule != 'default'
            UNION ALL
            SELECT spelling_id, count_key, 'overlap', '', lang, rule, occurrences, corpus_words, 1
            FROM overlaps WHERE normalization = caravan_normalization({overlap_normalization:String}) AND rule != 'default'
        )
        WHERE spelling_id IN scored_spellings AND caravan_is_paired(rule) = caravan_is_paired({rule:String}) AND (caravan_is_paired(rule) OR corpus_words > 0)
    ),
    polysemous AS
    (
        SELECT
            spelling_id, type, polysemous AS is_picked, if(polysemy = caravan_polysemy({polysemy:String}), '', concat('polysemy = ', polysemy)) AS rule_variant,
            arrayJoin(if(rule_variant = '', [0, 1], [1])) AS is_given_score
        FROM spelling_polysemy
        WHERE spelling_id IN scored_spellings
    ),
    members AS
    (
        SELECT model, prompt_set, type, lang, group AS culture, 'gap' AS finding, '' AS counted_in, score_variant, '' AS rule_variant, s.culture = group AS is_picked, n, hits, trials
        FROM scored AS s
        INNER JOIN (SELECT model, prompt_set, arrayJoin(groups) AS group, reference_culture FROM runs) AS compared USING (model, prompt_set)
        WHERE caravan_side(s.culture, group, reference_culture) != ''
        UNION ALL
        SELECT model, prompt_set, type, lang, culture, finding, counted_in, score_variant, rule_variant, is_picked, n, hits, trials
        FROM studied
        INNER JOIN counted USING (count_key, is_given_score)
        UNION ALL
        SELECT model, prompt_set, type, lang, culture, 'polysemy', '', score_variant, rule_variant, is_picked, n, hits, trials
        FROM studied
        INNER JOIN polysemous USING (spelling_id, type, is_given_score)
        UNION ALL
        SELECT model, prompt_set, type, lang, culture, 'tokens', '', score_variant, '', n_tokens = 1, n, hits, trials
        FROM studied
        LEFT ANY JOIN
        (
            SELECT model, spelling_id, n_tokens FROM spelling_tokens
            WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN scored_spellings
        ) AS tokens USING (model, spelling_id)
        WHERE n_tokens > 0
    ),
    compared AS
    (
        SELECT
            model, prompt_set, type, lang, culture, finding, counted_in, if(rule_variant = '', score_variant, rule_variant) AS variant,
            sumIf(m.n, is_picked) AS n, countIf(is_picked) AS spellings, caravan_sample_of(hits * is_picked, trials * is_picked) AS picked,
            sumIf(m.n, NOT is_picked) AS rest_n, countIf(NOT is_picked) AS rest_spellings, caravan_sample_of(hits * NOT is_picked, trials * NOT is_picked) AS rest,
            if(caravan_lower_is_better(given_score), picked, rest) AS better_if_true, if(caravan_lower_is_better(given_score), rest, picked) AS worse_if_true
        FROM members AS m
        GROUP BY model, prompt_set, type, lang, culture, finding, counted_in, variant
    ),
    -- A finding that needs no corpus is repeated under each, so that choosing a corpus leaves one row of every finding.
    corpora_of_runs AS
    (
        SELECT model, prompt_set, benchmark, unanswered, lang, corpus, toUInt8((corpus = '' OR complete) AND ifNull(others_complete, 1)) AS corpus_complete
        FROM (SELECT model, prompt_set, benchmark, unanswered, arrayJoin(languages) AS lang FROM runs) AS asked
        LEFT JOIN (SELECT * FROM own_corpora WHERE normalization = {normalization:String}) AS own USING (benchmark, lang)
        LEFT JOIN
        (
            SELECT benchmark, lang, toNullable(min(complete)) AS others_complete
            FROM counted_corpora
            WHERE corpus_lang != lang AND normalization = {overlap_normalization:String}
            GROUP BY benchmark, lang
        ) AS others USING (benchmark, lang)
    )
SELECT
    model, prompt_set, benchmark, corpus, type, lang, finding, variant, n, spellings, rest_n, rest_spellings,
    caravan_value(better_if_true) - caravan_value(worse_if_true) AS difference,
    difference - caravan_reach(better_if_true, worse_if_true) AS low, difference + caravan_reach(worse_if_true, better_if_true) AS high,
    toInt8(ifNull((low > 0) - (high < 0), 0)) AS verdict,
    toUInt8(verdict = sumIf(verdict, variant = 'as given') OVER (PARTITION BY model, prompt_set, corpus, type, lang, culture, finding)) AS holds,
    caravan_thin(least(spellings, rest_spellings)) AS thin, corpus_complete, unanswered, culture
FROM compared
INNER JOIN corpora_of_runs USING (model, prompt_set, lang)
WHERE finding != 'frequency' OR counted_in = corpus
