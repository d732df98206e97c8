-- Which tasks are there, how does each ask, and what are its scores? grading is a hash of all that makes its stored grades.
SELECT task, ask, scores, grading, control_of
FROM values('task String, ask String, scores Array(String), grading String, control_of String'
{{- range .}},
    ({{literal .Name}}, '{{.Ask}}', [{{range $i, $s := .Scores}}{{if $i}}, {{end}}{{literal .Name}}{{end}}], '{{.Grading}}', {{literal .ControlOf}})
{{- end}})
