-- What do the expressions in each task's file make of its readings? values and weights have an element per score.
-- If this view and tasks are not of the same files, as while a command replaces them, that is an error and never a grade.
SELECT
    *,
    multiIf({{range .}}{{if .Scores}}
        task = {{literal .Name}}, [{{range $i, $s := .Scores}}{{if $i}},{{end}}
            caravan_checked({{.Value}}, 1, {{literal .ValueFault}}){{end}}],{{end}}{{end}}
        []) AS values,
    multiIf({{range .}}{{if .Scores}}
        task = {{literal .Name}}, [{{range $i, $s := .Scores}}{{if $i}},{{end}}
            ifNull(caravan_checked({{.Weight}}, 1e9, {{literal .WeightFault}}), 0.){{end}}],{{end}}{{end}}
        []) AS weights
FROM readings
WHERE task IN ({{range .}}{{if .Scores}}{{literal .Name}}, {{end}}{{end}}'')
    AND NOT throwIf(grading NOT IN ({{range .}}'{{.Grading}}', {{end}}''), 'the scores of a task are being replaced; try again')
SETTINGS short_circuit_function_evaluation = 'force_enable'
