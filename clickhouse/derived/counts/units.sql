-- A unit is one corpus, as it was counted for a benchmark's spellings in one language, folded or not.
-- It is built from its totals, and from the sources and shards that say whether those are complete. Its aliases and its pairs also depend on the benchmark as it is loaded.
{{if exists "corpus_totals" -}}
SELECT
    sipHash64(corpus, benchmark, lang, normalization) AS unit, benchmark, corpus AS name, spellings AS size,
    sipHash64(published_at, events, shards, caravan_default_rule(lang), version, extras, alias_checksums) AS inputs,
    corpus, lang, normalization
FROM
(
    SELECT corpus, benchmark, lang, normalization, dictionary, published_at, length(n_word) AS spellings
    FROM current_totals
    WHERE (documents > 0 OR notEmpty(imported)) AND search = ''
) AS totals
LEFT JOIN
(
    SELECT corpus, benchmark, lang, normalization, sum(sipHash64(source, event, at)) AS events
    FROM source_events FINAL
    GROUP BY corpus, benchmark, lang, normalization
) AS sources USING (corpus, benchmark, lang, normalization)
LEFT JOIN
(
    SELECT corpus, sumDistinct(sipHash64(job, content_hash, generation)) AS shards
    FROM shard_counts
    WHERE job IN (SELECT job FROM jobs WHERE search = '')
    GROUP BY corpus
) AS stored USING (corpus)
LEFT JOIN (SELECT benchmark, version, extras FROM benchmarks) AS loaded USING (benchmark)
LEFT JOIN (SELECT benchmark, toString(dictionary) AS dictionary, sumDistinct(checksum) AS alias_checksums FROM alias_terms GROUP BY ALL) AS aliased USING (benchmark, dictionary)
{{end}}
