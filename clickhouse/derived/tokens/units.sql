-- A unit is one model's tokens for one benchmark. It is built from the model's untreated runs of the task "tokens", and from the word lists.
{{if exists "runs WHERE task = 'tokens'" -}}
WITH
    built AS (SELECT stage, unit AS run, sipHash64(run, build) AS id FROM builds FINAL WHERE NOT is_gone),
    (SELECT sum(id) FROM built WHERE stage = 'words') AS word_builds
SELECT
    sipHash64(model, benchmark) AS unit, benchmark, 'tokens' AS name, sum(answered) AS size, sipHash64(sum(id), assumeNotNull(word_builds)) AS inputs,
    model, groupArray(prompt_set) AS prompt_sets
FROM runs
INNER JOIN (SELECT run, id FROM built WHERE stage = 'answers') AS run_builds USING (run)
WHERE task = 'tokens' AND treatment = ''
GROUP BY model, benchmark
{{end}}
