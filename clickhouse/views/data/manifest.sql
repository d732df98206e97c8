-- One row per source of a corpus, benchmark, language and normalization: its content, and what went wrong with it, if anything did.
-- A source whose latest read failed keeps the counts of an earlier one. A source that was counted for other spellings than the corpus's totals is pending, and takes no part in them.
-- A topic's fingerprint has the offsets that it is counted up to, and lost_records is how many offsets were deleted before they were read.
SELECT
    corpus, benchmark, corpus_lang, lang, normalization, source,
    multiIf(error != '', 'failed', counted, 'counted', 'pending') AS status,
    toUInt8(content_hash != '' AND (t.dictionary = '' OR t.dictionary = s.dictionary)) AS counted,
    content_hash, bad_lines, error, job, s.dictionary AS dictionary, fingerprint,
    if(startsWith(source, 'kafka:'), JSONExtractUInt(fingerprint, 'lost_records'), 0) AS lost_records
FROM source_states AS s
LEFT JOIN (SELECT corpus, benchmark, lang, normalization, dictionary FROM current_totals WHERE search = '') AS t USING (corpus, benchmark, lang, normalization)
WHERE search = ''
