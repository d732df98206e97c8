-- One row per corpus, benchmark, language and normalization: how much of the corpus is counted, and how large that part is.
-- The sizes and shards_done describe the published totals, so that counts can be divided by them. unit says what "words" counts.
-- Sources with the same content are one shard. A name such as c4-ar-00000-of-01024 says that 1,024 shards are expected, even if fewer were given.
-- Totals that lag behind the manifest, as they may after a kill, are not complete.
-- imported lists the rules of counts that another program has made. Their sizes are 0, unless the words were given.
-- old_rules says that the totals are of exact bytes, from before the typed forms of a name were alike.
WITH
    shards AS
    (
        SELECT
            corpus, benchmark, lang, normalization,
            groupUniqArray(m.corpus_lang) AS languages,
            argMaxIf(concat(job, content_hash), source, counted) AS shard,
            countIf(status = 'failed') AS failed, sumIf(m.lost_records, counted) AS lost,
            max((toUInt64OrZero(extract(source, '\\d-of-(\\d{1,9})[^/]*$')), replaceRegexpOne(source, '^(?:.*/)?([^/]*?)\\d+-of-(\\d+)[^/]*$', '\\1\\2'))) AS series
        FROM manifest AS m
        GROUP BY corpus, benchmark, lang, normalization, if(counted, content_hash, source)
    ),
    expected AS
    (
        SELECT
            corpus, benchmark, lang, normalization,
            arraySort(groupUniqArrayArray(s.languages)) AS languages, sum(series_failed) AS shards_failed, sum(size) AS shards_expected, sum(series_lost) AS lost_records,
            arraySort(groupArrayArray(counted_shards)) AS manifest_shards
        FROM
        (
            SELECT
                corpus, benchmark, lang, normalization,
                groupUniqArrayArray(shards.languages) AS languages, sum(failed) AS series_failed, sum(lost) AS series_lost, greatest(series.1, count()) AS size,
                groupArrayIf(shard, shard != '') AS counted_shards
            FROM shards
            GROUP BY corpus, benchmark, lang, normalization, series
        ) AS s
        GROUP BY corpus, benchmark, lang, normalization
    )
SELECT
    corpus, benchmark, languages[1] AS corpus_lang, lang, normalization,
    t.shards AS shards_done, shards_failed, shards_expected,
    toUInt8(shards_done = shards_expected AND shards_failed = 0 AND length(languages) = 1 AND shard_digest = caravan_digest(manifest_shards)) AS complete,
    documents, lines, words, bytes, bad_lines, invalid_bytes, unit, lost_records,
    toUInt8(dictionary IN (SELECT dictionary FROM jobs WHERE rule_version < 3)) AS old_rules, imported
FROM expected
LEFT JOIN
(
    SELECT corpus, benchmark, lang, normalization, dictionary, shard_digest, shards, documents, lines, words, bytes, bad_lines, invalid_bytes, unit, imported
    FROM current_totals
) AS t USING (corpus, benchmark, lang, normalization)
