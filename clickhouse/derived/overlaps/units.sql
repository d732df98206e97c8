-- A unit is one benchmark's spellings in one language, folded or not. It is built from their counts in the corpora of other languages.
SELECT
    sipHash64(benchmark, lang, normalization) AS unit, benchmark, '' AS name, toUInt64(100000) AS size, sum(sipHash64(corpus, build)) AS inputs,
    lang, normalization, arraySort(groupArray(toString(corpus))) AS corpora, if(min(words) = 0, 0, sum(words)) AS corpus_words, min(complete) AS corpus_complete
FROM (SELECT *, sipHash64(corpus, benchmark, lang, normalization) AS counted FROM counted_corpora WHERE corpus_lang != lang) AS others
INNER JOIN (SELECT unit AS counted, build FROM builds FINAL WHERE stage = 'counts') AS built USING (counted)
GROUP BY benchmark, lang, normalization
