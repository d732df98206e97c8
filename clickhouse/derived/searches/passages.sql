-- One row per passage in which a phrase of caravan find occurs. A phrase's passages are drawn uniformly from its occurrences, and so are the first few by draw.
-- document is the line, row or record of the source, from 1. In a topic it is the offset, and source ends in the partition.
CREATE TABLE passages
(
    corpus        LowCardinality(String),
    lang          String,
    normalization String,
    text          String,
    before        String CODEC(ZSTD(1)),
    match         String,
    after         String CODEC(ZSTD(1)),
    url           String CODEC(ZSTD(1)),
    source        String,
    document      UInt64,
    draw          UInt64,
    search        LowCardinality(String)
)
ORDER BY (draw > 3, text);

INSERT INTO passages
WITH
    found AS (SELECT * FROM ({{template "search_passages"}}) WHERE other = '' AND (corpus, search) IN (SELECT corpus, search FROM due)),
    -- The ranks are put in order apart from their text, which is far larger.
    drawn AS
    (
        SELECT corpus, lang, normalization, search, text, rank, content_hash, row_number() OVER (PARTITION BY corpus, search, text ORDER BY rank, content_hash) AS draw
        FROM found
        INNER JOIN (SELECT corpus, search, lang, normalization, passages AS wanted, arrayJoin(shown_phrases) AS text FROM due) AS shown USING (corpus, search, text)
        QUALIFY draw <= wanted
    )
SELECT unit, corpus, lang, normalization, text, before, match, after, url, source, document, draw, search
FROM found
INNER JOIN drawn USING (corpus, search, text, rank, content_hash)
INNER JOIN (SELECT unit, corpus, search FROM due) AS building USING (corpus, search)
