-- One row per passage that may belong to a search. Its own are those with the lowest ranks. other is empty, unless the passage is behind a pair.
-- In a topic, a document's number holds its partition in the high bits, and its offset in the low 44.
SELECT
    p.corpus AS corpus, p.search AS search, text, other, rank, p.content_hash AS content_hash, before, match, after, url,
    if(startsWith(s.source, 'kafka:'), concat(s.source, '/', bitShiftRight(p.document, 44)), s.source) AS source,
    bitAnd(p.document, 0xFFFFFFFFFFF) AS document
FROM shard_passages AS p FINAL
INNER JOIN ({{template "searched_shards"}}) AS s ON s.generation = p.generation AND s.job = p.job AND s.content_hash = p.content_hash
