-- A unit is one untreated run. It is built from the run's scores, and from all that is known of its spellings:
-- the benchmark's sources, columns and counts, the word lists, and the model's tokens.
{{if exists "runs" -}}
WITH
    built AS (SELECT stage, unit, benchmark, sipHash64(unit, build) AS id FROM builds FINAL WHERE NOT is_gone),
    (SELECT sum(id) FROM built WHERE stage = 'words') AS word_builds
SELECT
    run AS unit, benchmark, task AS name, intDiv(answered, 5) AS size, sipHash64(scores_build, version, factors_digest, counts_builds, assumeNotNull(word_builds), tokens_build) AS inputs,
    model, prompt_set, task, groups, reference_culture, languages, unanswered, factors
FROM (SELECT *, sipHash64(run, 'nothing', '') AS comparison, sipHash64(model, benchmark) AS tokenizer FROM runs) AS asked
INNER JOIN (SELECT unit AS comparison, id AS scores_build FROM built WHERE stage = 'contrasts') AS scored USING (comparison)
LEFT JOIN
(
    SELECT benchmark, version, factors, if(empty(factors), 0, id) AS factors_digest
    FROM benchmarks
    LEFT JOIN (SELECT benchmark, id FROM built WHERE stage = 'columns') AS column_builds USING (benchmark)
) AS loaded USING (benchmark)
LEFT JOIN (SELECT benchmark, sum(id) AS counts_builds FROM built WHERE stage = 'counts' GROUP BY benchmark) AS counts USING (benchmark)
LEFT JOIN (SELECT unit AS tokenizer, id AS tokens_build FROM built WHERE stage = 'tokens') AS tokens USING (tokenizer)
{{end}}
