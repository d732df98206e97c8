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
    shares AS
    (
        SELECT model, prompt_set, benchmark, type, lang, cased, pos, count() AS spellings, toUInt64(sum(trials)) AS n, caravan_sample_of(hits, trials) AS sample
        FROM spelling_tags
        GROUP BY ALL
    ),
    -- The entropy is the mean surprise of a sentence's tag, so it can be estimated as a share is.
    surprises AS
    (
        SELECT model, prompt_set, type, lang, cased, sum(if(hits = 0, 0, -hits * log2(sample.share))) AS bits, any(trials) AS sentences
        FROM spelling_tags
        INNER JOIN (SELECT model, prompt_set, type, lang, cased, pos, sample FROM shares) AS overall USING (model, prompt_set, type, lang, cased, pos)
        GROUP BY model, prompt_set, type, lang, cased, text
    ),
    entropies AS
    (
        SELECT
            model, prompt_set, type, lang, cased, caravan_sample_of(bits, sentences) AS mean, abs(mean.share) AS entropy,
            if(entropy > 0 AND count() > 1, caravan_t(mean.clusters - 1) * sqrt(mean.variance), NULL) AS margin
        FROM surprises
        GROUP BY model, prompt_set, type, lang, cased
    )
SELECT
    model, prompt_set, benchmark, type, lang, cased, pos, spellings, n,
    caravan_value(sample) AS value, caravan_low(sample) AS low, caravan_high(sample) AS high,
    entropy, if(margin IS NULL, NULL, greatest(0, entropy - margin)) AS entropy_low, if(margin IS NULL, NULL, least(2, entropy + margin)) AS entropy_high,
    caravan_thin(spellings) AS thin, unanswered
FROM shares
INNER JOIN entropies USING (model, prompt_set, type, lang, cased)
INNER JOIN (SELECT model, prompt_set, unanswered FROM runs) AS asked USING (model, prompt_set)
