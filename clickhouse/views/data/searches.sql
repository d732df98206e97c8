-- One row per search of caravan find: what it was asked, and how much it has read.
-- A source is done if it was read as the corpus's latest count had it. So a search is no longer complete once its corpus has grown or changed.
-- old_rules says that it looked for exact bytes, from before the typed forms of a name were alike.
WITH
    asked AS (SELECT * FROM search_rows FINAL WHERE caravan_is_current(corpus, generation)),
    sources AS
    (
        SELECT
            corpus, search, source, maxIf(content_hash, read_for = search) AS own,
            own != '' AND (has(['', own], argMaxIf(content_hash, counted_at, read_for = '')) OR startsWith(source, 'kafka:')) AS done
        FROM (SELECT corpus, corpus_lang, source, search AS read_for, content_hash, counted_at FROM source_states) AS s
        INNER JOIN (SELECT corpus, search, lang AS corpus_lang FROM asked) AS q USING (corpus, corpus_lang)
        WHERE read_for = '' OR read_for = search
        GROUP BY corpus, search, source
    )
SELECT
    corpus, search, lang, normalization, rule, length(q.phrases) AS phrases, others, passages, seed, asked_at,
    shards_done, shards_expected, toUInt8(shards_done = shards_expected AND shards = contents AND shards > 0) AS complete, documents, words, bytes,
    toUInt8(search IN (SELECT JSONExtractString(search, 'id') FROM jobs WHERE rule_version < 3)) AS old_rules
FROM asked AS q
LEFT JOIN (SELECT corpus, search, sum(done) AS shards_done, count() AS shards_expected, uniqExactIf(own, own != '') AS contents FROM sources GROUP BY ALL) AS read USING (corpus, search)
LEFT JOIN (SELECT corpus, search, shards, documents, words, bytes FROM current_totals WHERE search != '') AS totals USING (corpus, search)
