-- One row per passage behind a pair of caravan find: a sentence that mentions both text and other. match is the mention of text.
-- They are from the latest search that drew any for the pair. They are a uniform draw from such sentences, and so are the first few by draw.
CREATE TABLE pair_passages
(
    corpus        LowCardinality(String),
    lang          String,
    normalization String,
    text          String,
    other         String,
    before        String CODEC(ZSTD(1)),
    match         String,
    after         String CODEC(ZSTD(1)),
    url           String CODEC(ZSTD(1)),
    source        String,
    document      UInt64,
    draw          UInt64,
    search        LowCardinality(String)
)
ORDER BY text;

{{if exists "shard_passages WHERE other != ''" -}}
INSERT INTO pair_passages
WITH
    drawn AS
    (
        SELECT *, row_number() OVER (PARTITION BY corpus, search, text, other ORDER BY rank, content_hash) AS draw
        FROM (SELECT * FROM ({{template "search_passages"}}) WHERE other != '' AND corpus IN (SELECT corpus FROM due)) AS found
        INNER JOIN (SELECT corpus, search, lang, normalization, passages AS wanted, asked_at FROM search_rows FINAL) AS asked USING (corpus, search)
        QUALIFY draw <= wanted AND asked_at = max(asked_at) OVER (PARTITION BY corpus, lang, normalization, text, other)
    )
SELECT unit, corpus, lang, normalization, text, other, before, match, after, url, source, document, draw, search
FROM drawn
INNER JOIN (SELECT unit, corpus, search FROM due) AS building USING (corpus, search)
{{end}}
