-- One row per passage behind a pair of caravan find: a sentence that mentions both text and other. match is the mention of text.
-- They are from the latest search that drew any for the pair. They are a uniform draw from such sentences, and so are the first few by draw.
SELECT
    corpus, lang, normalization, text, other, before, match, after, url, source, document,
    row_number() OVER (PARTITION BY corpus, search, text, other ORDER BY rank, content_hash) AS draw, search
FROM (SELECT * FROM search_passages WHERE other != '') AS found
INNER JOIN (SELECT corpus, search, lang, normalization, passages AS wanted, asked_at FROM search_rows FINAL) AS asked USING (corpus, search)
QUALIFY draw <= wanted AND asked_at = max(asked_at) OVER (PARTITION BY corpus, lang, normalization, text, other)
