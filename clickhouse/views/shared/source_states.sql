-- One row per source of a corpus, benchmark, search, language and normalization: what its events add up to. Of two counts, that for the later spellings stands.
-- A source is lost if it was counted and its shard is not stored. It then has no content_hash, so a count reads it again.
SELECT
    corpus, benchmark, search, corpus_lang, lang, normalization, source, error, counted_at,
    toUInt8(counted_at > removed_at AND (corpus, generation, job, last.content_hash) NOT IN (SELECT corpus, generation, job, content_hash FROM shard_counts)) AS lost,
    if(counted_at > removed_at AND NOT lost, last.content_hash, '') AS content_hash,
    last.dictionary AS dictionary, last.job AS job, last.fingerprint AS fingerprint, last.bad_lines AS bad_lines
FROM
(
    SELECT
        corpus, benchmark, search, lang, normalization, generation, source,
        argMax(e.corpus_lang, at) AS corpus_lang,
        maxIf(at, event = 'removed') AS removed_at,
        CAST(argMaxIf((at, content_hash, dictionary, job, fingerprint, bad_lines), (edition, at), event = 'counted')
            AS Tuple(at DateTime64(9, 'UTC'), content_hash String, dictionary String, job String, fingerprint String, bad_lines UInt64)) AS last,
        last.at AS counted_at,
        if(maxIf(at, event = 'failed') > greatest(counted_at, removed_at), argMaxIf(e.error, at, event = 'failed'), '') AS error
    FROM source_events AS e
    WHERE caravan_is_current(corpus, generation)
    GROUP BY corpus, benchmark, search, lang, normalization, generation, source
    HAVING maxIf(at, event != 'removed') > removed_at
)
