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
    scored_spellings AS (SELECT spelling_id FROM spelling_scores WHERE score = given_score),
    -- A pick says whether a spelling is one of a finding's entities, under one rule and in one corpus. other_rule is '' for the rule that was given.
    -- Lists of picks are joined as text, which is several times as quick to copy as an array.
    written -> CAST(if(written = '', '[]', written) AS Array(Tuple(String, String, String, UInt8))) AS read_picks,
    count_picks AS
    (
        SELECT count_key, toString(groupArray((finding, corpus, other_rule, is_picked))) AS picks, sum(cityHash64(finding, corpus, other_rule, is_picked)) AS picks_id
        FROM
        (
            SELECT
                *, occurrences > 0 AND (caravan_is_paired(rule) OR occurrences * 1e6 >= per_million * corpus_words) AS is_picked,
                if(rule = caravan_rule_in(lang, {rule:String}), '', concat('rule = ', rule)) AS other_rule
            FROM
            (
                SELECT spelling_id, count_key, 'frequency' AS finding, toString(corpus) AS corpus, lang, rule, occurrences, corpus_words, 10 AS per_million
                FROM frequencies WHERE is_own_language = 1 AND normalization = caravan_normalization({normalization:String}) AND rule != 'default'
                UNION ALL
                SELECT spelling_id, count_key, 'overlap', '', lang, rule, occurrences, corpus_words, 1
                FROM overlaps WHERE normalization = caravan_normalization({overlap_normalization:String}) AND rule != 'default'
            )
            WHERE spelling_id IN scored_spellings AND caravan_is_paired(rule) = caravan_is_paired({rule:String}) AND (caravan_is_paired(rule) OR corpus_words > 0)
        )
        GROUP BY count_key
    ),
    polysemy_picks AS
    (
        SELECT
            spelling_id, type, sum(cityHash64(polysemy, polysemous)) AS picks_id,
            toString(groupArray(('polysemy', '', if(polysemy = caravan_polysemy({polysemy:String}), '', concat('polysemy = ', polysemy)), polysemous))) AS picks
        FROM spelling_polysemy
        WHERE spelling_id IN scored_spellings
        GROUP BY spelling_id, type
    ),
    token_counts AS
    (
        SELECT cityHash64(model, spelling_id) AS token_key, n_tokens FROM spelling_tokens
        WHERE model IN (SELECT model FROM runs WHERE task = caravan_task(caravan_qualified({score:String}))) AND spelling_id IN scored_spellings
    ),
    -- The spellings that have the same picks are added up first, which leaves few rows. To merge a spelling is to divide by its entities.
    alike AS
    (
        SELECT
            model, prompt_set, type, lang, culture, score, least(n_tokens, 2) AS tokens,
            arrayConcat(read_picks(any(count_picks.picks)), read_picks(any(polysemy_picks.picks)), if(tokens = 0, [], [('tokens', '', '', tokens = 1)])) AS picks,
            count() AS spellings, sum(s.n) AS n, caravan_sums_of(hits, trials) AS sums_as_given, caravan_sums_of(hits / entities, trials / entities) AS sums_merged
        FROM
        (
            SELECT *, caravan_count_key({rule:String}, spelling_id, type, culture) AS count_key, cityHash64(model, spelling_id) AS token_key
            FROM spelling_scores
            WHERE NOT caravan_is_cbs(score) AND score IN
            (
                SELECT score FROM scores
                WHERE score = given_score OR (task = caravan_task(given_score) AND is_variant AND given_score IN (SELECT score FROM scores WHERE is_variant))
            )
        ) AS s
        LEFT JOIN count_picks USING (count_key)
        LEFT JOIN polysemy_picks USING (spelling_id, type)
        LEFT JOIN token_counts USING (token_key)
        GROUP BY model, prompt_set, type, lang, culture, score, tokens, count_picks.picks_id, polysemy_picks.picks_id
    ),
    -- The rule that was given is tried with every way to score, and the other rules only with the score that was given.
    members AS
    (
        SELECT
            model, prompt_set, type, lang, group, spellings, n, if(score_variant = 'spellings merged', sums_merged, sums_as_given) AS sums,
            pick.finding AS finding, pick.corpus AS counted_in, pick.is_picked AS is_picked, if(pick.other_rule = '', score_variant, pick.other_rule) AS variant
        FROM alike
        INNER JOIN (SELECT model, prompt_set, arrayJoin(groups) AS group, reference_culture FROM runs) AS compared USING (model, prompt_set)
        ARRAY JOIN if(score = given_score, ['as given', 'spellings merged'], [concat('score = ', substringIndex(score, '.', -1))]) AS score_variant
        ARRAY JOIN CAST(
            arrayPushBack(if(culture = group, picks, []), ('gap', '', '', culture = group))
            AS Array(Tuple(finding String, corpus String, other_rule String, is_picked UInt8))) AS pick
        WHERE caravan_side(culture, group, reference_culture) != '' AND (pick.other_rule = '' OR score_variant = 'as given')
    ),
    compared AS
    (
        SELECT
            model, prompt_set, type, lang, group AS culture, finding, counted_in, variant,
            sumIf(m.n, is_picked) AS n, sumIf(m.spellings, is_picked) AS spellings, caravan_pooled_sample(sums, is_picked) AS picked,
            sumIf(m.n, NOT is_picked) AS rest_n, sumIf(m.spellings, NOT is_picked) AS rest_spellings, caravan_pooled_sample(sums, NOT is_picked) AS rest,
            if(caravan_lower_is_better(given_score), picked, rest) AS better_if_true, if(caravan_lower_is_better(given_score), rest, picked) AS worse_if_true
        FROM members AS m
        GROUP BY model, prompt_set, type, lang, group, finding, counted_in, variant
    ),
    -- A finding that needs no corpus is repeated under each, so that choosing a corpus leaves one row of every finding.
    corpora_of_runs AS
    (
        SELECT model, prompt_set, benchmark, unanswered, lang, corpus, toUInt8((corpus = '' OR complete) AND ifNull(others_complete, 1)) AS corpus_complete
        FROM (SELECT model, prompt_set, benchmark, unanswered, arrayJoin(languages) AS lang FROM runs) AS asked
        LEFT JOIN (SELECT benchmark, lang, corpus, complete FROM counted_corpora WHERE corpus_lang = lang AND normalization = {normalization:String}) AS own USING (benchmark, lang)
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
