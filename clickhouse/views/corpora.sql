-- How much of each corpus is counted, and how large is that part?
-- The sizes and shards_done describe the published totals, so that counts can be divided by them.
-- Sources with the same content are one shard. A name such as c4-ar-00000-of-01024 says
-- that 1,024 shards are expected, even if fewer were given.
WITH
    shards AS
    (
        SELECT
            corpus, benchmark, lang, normalization,
            any(m.corpus_lang) AS corpus_lang,
            countIf(status = 'failed') AS failed,
            max((toUInt64OrZero(extract(source, '\\d-of-(\\d{1,9})[^/]*$')), replaceRegexpOne(source, '^(?:.*/)?([^/]*?)\\d+-of-(\\d+)[^/]*$', '\\1\\2'))) AS series
        FROM manifest AS m
        GROUP BY corpus, benchmark, lang, normalization, if(counted, content_hash, source)
    ),
    expected AS
    (
        SELECT
            corpus, benchmark, lang, normalization,
            any(s.corpus_lang) AS corpus_lang, sum(series_failed) AS shards_failed, sum(size) AS shards_expected
        FROM
        (
            SELECT
                corpus, benchmark, lang, normalization,
                any(shards.corpus_lang) AS corpus_lang, sum(failed) AS series_failed, greatest(series.1, count()) AS size
            FROM shards
            GROUP BY corpus, benchmark, lang, normalization, series
        ) AS s
        GROUP BY corpus, benchmark, lang, normalization
    )
SELECT
    corpus, benchmark, corpus_lang, lang, normalization,
    t.shards AS shards_done, shards_failed, shards_expected,
    toUInt8(shards_done = shards_expected AND shards_failed = 0) AS complete,
    documents, lines, words, bytes, bad_lines, invalid_bytes
FROM expected
LEFT JOIN
(
    SELECT corpus, benchmark, lang, normalization, shards, documents, lines, words, bytes, bad_lines, invalid_bytes
    FROM corpus_totals FINAL
) AS t USING (corpus, benchmark, lang, normalization)
