-- Which parts of speech do frequent entities take in real sentences, and with what entropy (Figure 12)?
-- One row per model, prompt set, type, language, casing and part of speech. Names of both genders are one type.
-- The entropy is in bits, over the four parts of speech, and repeats on their rows. Its interval is by the delta method, and NULL where only one occurs.
WITH
    tags AS
    (
        SELECT model, prompt_set, benchmark, type, lang, cased, text, tag, count() AS times
        FROM prompt_scores
        WHERE task = 'pos' AND treatment = ''
        GROUP BY ALL
    ),
    spelling_tags AS
    (
        SELECT
            model, prompt_set, benchmark, replaceRegexpOne(t.type, '-(?:fe)?male$', '') AS type, lang, cased, text, pos,
            toFloat64(sumIf(times, pos = multiIf(
                match(tag, '^(?i:NOUN|PROPN|NN)'), 'noun', match(tag, '^(?i:ADJ|JJ)'), 'adjective', match(tag, '^(?i:VERB|VB)'), 'verb', 'other'))) AS hits,
            toFloat64(sum(times)) AS trials
        FROM tags AS t
        ARRAY JOIN ['noun', 'adjective', 'verb', 'other'] AS pos
        GROUP BY model, prompt_set, benchmark, type, lang, cased, text, pos
    ),
    -- The entropy is the mean surprise of a sentence's tag, so it can be estimated as a share is. bits is the surprise of all a spelling's sentences.
    surprises AS
    (
        SELECT *, sum(if(hits = 0, 0, -hits * log2(overall_share))) OVER (PARTITION BY model, prompt_set, type, lang, cased, text) AS bits
        FROM
        (
            SELECT *, sum(hits) OVER same_tag / sum(trials) OVER same_tag AS overall_share
            FROM spelling_tags
            WINDOW same_tag AS (PARTITION BY model, prompt_set, type, lang, cased, pos)
        )
    ),
    shares AS
    (
        SELECT
            model, prompt_set, benchmark, type, lang, cased, pos, count() AS spellings, toUInt64(sum(trials)) AS n,
            caravan_sample_of(hits, trials) AS sample, caravan_sample_of(bits, trials) AS surprise
        FROM surprises
        GROUP BY ALL
    ),
    abs(surprise.share) AS entropy,
    if(entropy > 0 AND spellings > 1, caravan_t(surprise.clusters - 1) * sqrt(surprise.variance), NULL) AS margin
SELECT
    model, prompt_set, benchmark, type, lang, cased, pos, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high,
    entropy, if(margin IS NULL, NULL, greatest(0, entropy - margin)) AS entropy_low, if(margin IS NULL, NULL, least(2, entropy + margin)) AS entropy_high,
    caravan_thin(spellings) AS thin, unanswered
FROM shares
INNER JOIN (SELECT model, prompt_set, unanswered FROM runs) AS asked USING (model, prompt_set)
