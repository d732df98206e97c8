-- One row per thing that derived tables are built for: a benchmark's task, a corpus's counts, a corpus's searches, a language's word list, or a
-- benchmark's columns, overlaps and choice of prompt sets. changed says that its records have changed since built_at, which is NULL if it has never been built.
-- error is what went wrong when it was last built. Any caravan command that reads or writes brings it up to date.
WITH
    wanted AS
    (
        {{- range $i, $stage := stages}}{{if $i}}
        UNION ALL{{end}}
        SELECT {{literal .Name}} AS stage, unit, toString(benchmark) AS benchmark, toString(name) AS name, inputs FROM ({{.Units}})
        {{- end}}
    ),
    both AS
    (
        SELECT stage, unit, benchmark, name, inputs, 1 AS is_wanted, NULL AS built_at, '' AS error FROM wanted
        UNION ALL
        SELECT stage, unit, benchmark, name, inputs, 0, built_at, error FROM builds FINAL WHERE NOT is_gone
    ),
    units AS
    (
        SELECT
            transform(stage, ['counts', 'searches', 'words', 'sets', 'columns', 'overlaps'], ['corpus', 'searches', 'lexicon', 'benchmark', 'benchmark', 'benchmark'], 'task') AS kind,
            any(b.benchmark) AS benchmark, any(b.name) AS name, max(b.built_at) AS built_at,
            count() < 2 OR min(inputs) != max(inputs) AS changed, max(b.error) AS error
        FROM both AS b
        GROUP BY stage, unit
    )
SELECT
    kind, benchmark, name, max(u.built_at) AS built_at, toUInt8(max(u.changed)) AS changed,
    arrayStringConcat(arraySort(groupUniqArrayIf(u.error, u.error != '')), '\n') AS error
FROM units AS u
GROUP BY kind, benchmark, name
