-- A row of these two tables is of a benchmark or of a search, and the other of the two columns is empty.
ALTER TABLE source_events
    ADD COLUMN IF NOT EXISTS search LowCardinality(String),
    MODIFY ORDER BY (corpus, benchmark, lang, normalization, source, event, generation, edition, search);

ALTER TABLE corpus_totals
    ADD COLUMN IF NOT EXISTS search LowCardinality(String),
    MODIFY ORDER BY (corpus, benchmark, lang, normalization, generation, edition, search);

-- Format 2 has a tab and the search's id in place of the benchmark. That is part of the key, so the rows are copied and then deleted.
-- A copy keeps its row's time, so one that is made twice replaces itself.
INSERT INTO source_events (benchmark, search,
    corpus, lang, normalization, source, event, generation, edition, corpus_lang, dictionary, job, fingerprint, content_hash, bad_lines, error, at)
SELECT '', substring(benchmark, 2),
    corpus, lang, normalization, source, event, generation, edition, corpus_lang, dictionary, job, fingerprint, content_hash, bad_lines, error, at
FROM source_events WHERE startsWith(benchmark, '\t')
SETTINGS max_partitions_per_insert_block = 0;

INSERT INTO corpus_totals (benchmark, search,
    corpus, lang, normalization, generation, edition, dictionary, shard_digest, shards, documents, lines, words, bytes, bad_lines, invalid_bytes, unit,
    text, n_substring, n_word, n_clitic, n_documents, n_documents_clitic, published_at)
SELECT '', substring(benchmark, 2),
    corpus, lang, normalization, generation, edition, dictionary, shard_digest, shards, documents, lines, words, bytes, bad_lines, invalid_bytes, unit,
    text, n_substring, n_word, n_clitic, n_documents, n_documents_clitic, published_at
FROM corpus_totals WHERE startsWith(benchmark, '\t')
SETTINGS max_partitions_per_insert_block = 0, max_block_size = 1;

ALTER TABLE source_events DELETE WHERE startsWith(benchmark, '\t') SETTINGS mutations_sync = 1;

ALTER TABLE corpus_totals DELETE WHERE startsWith(benchmark, '\t') SETTINGS mutations_sync = 1;

-- It held the sentences of a sample of format 1 until the draw was complete. Those that were drawn are in sentence_rows.
DROP TABLE IF EXISTS sentence_candidates;
