-- How often does each spelling occur in all the corpora of other languages together (section 4.3)?
-- counts is as in frequencies. A spelling that one of them was not searched for is missing. Parameter: normalization.
SELECT
    benchmark, lang, text, caravan_spelling_id(benchmark, lang, text) AS spelling_id, any(sources) AS corpora,
    arrayResize([sum(word), sum(clitic), sum(substring), sum(holding)], 3 + min(all_have_documents)) AS counts, sum(size) AS corpus_words, min(whole) AS corpus_complete
FROM
(
    -- Corpora with one dictionary have their spellings in one order.
    SELECT
        benchmark, lang, any(c.text) AS spellings, sumForEach(n_word) AS words, sumForEach(n_clitic) AS clitics, sumForEach(n_substring) AS substrings,
        sumForEach(n_documents) AS holdings, min(has_documents) AS all_have_documents, sum(c.words) AS size, min(complete) AS whole, count() AS parts,
        arraySort(groupArrayArray(groupArray(toString(corpus))) OVER (PARTITION BY benchmark, lang)) AS sources
    FROM counted_corpora AS c
    WHERE normalization = caravan_normalization({normalization:String}) AND corpus_lang != lang
    GROUP BY benchmark, lang, dictionary
)
ARRAY JOIN spellings AS text, words AS word, clitics AS clitic, substrings AS substring, holdings AS holding
GROUP BY benchmark, lang, text
HAVING sum(parts) = length(corpora)
