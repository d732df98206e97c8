-- A unit is one benchmark. It is built from the version that is loaded, with its extra columns and its factors, and from the countries' aliases.
SELECT
    sipHash64(benchmark) AS unit, benchmark, '' AS name, toUInt64(50000) AS size,
    sipHash64(version, extras, factors, assumeNotNull((SELECT sum(sipHash64(alias, country)) FROM country_aliases FINAL))) AS inputs, factors
FROM benchmarks
