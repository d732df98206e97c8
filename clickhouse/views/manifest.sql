-- Which sources make up each corpus, with what content, and what went wrong with any?
-- A source whose latest read failed keeps the counts of an earlier one. A source counted for
-- other spellings than the corpus's totals is pending: it takes no part in them.
SELECT
    corpus, benchmark, corpus_lang, lang, normalization, source,
    multiIf(error != '', 'failed', counted, 'counted', 'pending') AS status,
    toUInt8(content_hash != '' AND (t.dictionary = '' OR t.dictionary = s.dictionary)) AS counted,
    content_hash, bad_lines, error, job, s.dictionary AS dictionary, fingerprint
FROM
(
    SELECT
        corpus, benchmark, lang, normalization, source,
        argMax(e.corpus_lang, at) AS corpus_lang,
        maxIf(at, event = 'removed') AS removed_at,
        maxIf(at, event = 'counted') AS counted_at,
        if(counted_at > removed_at, argMaxIf(e.content_hash, at, event = 'counted'), '') AS content_hash,
        argMaxIf(e.dictionary, at, event = 'counted') AS dictionary,
        argMaxIf(e.job, at, event = 'counted') AS job,
        argMaxIf(e.fingerprint, at, event = 'counted') AS fingerprint,
        argMaxIf(e.bad_lines, at, event = 'counted') AS bad_lines,
        if(maxIf(at, event = 'failed') > greatest(counted_at, removed_at), argMaxIf(e.error, at, event = 'failed'), '') AS error
    FROM source_events AS e
    GROUP BY corpus, benchmark, lang, normalization, source
    HAVING maxIf(at, event != 'removed') > removed_at
) AS s
LEFT JOIN (SELECT corpus, benchmark, lang, normalization, dictionary FROM corpus_totals FINAL) AS t
    USING (corpus, benchmark, lang, normalization)
