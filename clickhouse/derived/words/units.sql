-- A unit is one language's word list. It is built from that list, the language's rules, and the benchmarks that have the language.
SELECT
    sipHash64(lang) AS unit, '' AS benchmark, lang AS name, entries AS size,
    sipHash64(version, caravan_language_digest(lang), versions) AS inputs,
    lang
FROM lexicons
LEFT JOIN
(
    SELECT arrayJoin(languages) AS lang, sumDistinct(sipHash64(benchmark, version)) AS versions FROM benchmark_loads GROUP BY lang
) AS loaded USING (lang)
