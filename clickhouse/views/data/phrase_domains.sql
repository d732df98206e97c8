-- One row per corpus, phrase and domain that has many documents with it. Each shard keeps only its leading domains, so the true number is
-- from n_documents to n_documents_max, and a domain that is not here has no more than unlisted_max. If that is 0, all is exact.
SELECT corpus, lang, normalization, text, label AS domain, n_documents, n_documents_max, unlisted_max, search
FROM (SELECT * FROM search_ties WHERE NOT is_pair) AS t
INNER JOIN shown_phrases AS shown USING (corpus, search, text)
