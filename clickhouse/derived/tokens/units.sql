-- A unit is one model's tokens for one benchmark. It is built from the model's untreated runs of the task "tokens", and from the word lists.
{{if exists "runs WHERE task = 'tokens'" -}}
WITH (SELECT sum(sipHash64(unit, build)) FROM builds FINAL WHERE stage = 'words' AND NOT is_gone) AS word_builds
SELECT
    sipHash64(model, benchmark) AS unit, benchmark, 'tokens' AS name, sum(answered) AS size,
    sipHash64(sum(sipHash64(run, run_build)), assumeNotNull(word_builds)) AS inputs, model, groupArray(prompt_set) AS prompt_sets
FROM runs
WHERE task = 'tokens' AND treatment = ''
GROUP BY model, benchmark
{{end}}
