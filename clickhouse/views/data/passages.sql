-- Where does each phrase occur? Its passages are drawn uniformly from its occurrences, and so are the first few by draw.
-- document is the line, row or record of the source, from 1. In a topic it is the offset, and source ends in the partition.
SELECT corpus, lang, normalization, text, before, match, after, url, source, document, draw, search
FROM search_passages AS p
INNER JOIN
(
    -- The ranks are put in order apart from their text.
    SELECT corpus, lang, normalization, search, text, rank, content_hash, row_number() OVER (PARTITION BY corpus, search, text ORDER BY rank, content_hash) AS draw
    FROM search_passages AS p
    INNER JOIN shown_phrases AS shown USING (corpus, search, text)
    QUALIFY draw <= passages
) AS drawn USING (corpus, search, text, rank, content_hash)
