-- What are the published totals of each corpus that has any, as arrays, and are they of the whole corpus? The subquery is a scalar one, as sealed explains.
WITH
    (SELECT (groupArray(sipHash128(toString(c.corpus), toString(c.benchmark), toString(c.lang), toString(c.normalization))), groupArray(toString(c.corpus_lang)), groupArray(c.complete)) FROM corpora AS c) AS listed,
    indexOf(listed.1, sipHash128(toString(corpus), toString(benchmark), toString(lang), toString(normalization))) AS place
SELECT corpus, benchmark, (listed.2)[place] AS corpus_lang, lang, normalization, dictionary, (listed.3)[place] AS complete, words, text, n_word, n_clitic, n_substring,
    notEmpty(t.n_documents) AS has_documents, arrayResize(caravan_documents(lang, t.n_documents, n_documents_clitic), length(text)) AS n_documents
FROM current_totals AS t
WHERE documents > 0 AND place > 0
