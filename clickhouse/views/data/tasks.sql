-- One row per task: how it asks, and its scores. grading is a hash of all that decides how its answers are scored.
SELECT task, ask, scores, grading, control_of
FROM values('task String, ask String, scores Array(String), grading String, control_of String'
{{- range .}},
    ({{literal .Name}}, '{{.Ask}}', [{{range $i, $score := .Scores}}{{if $i}}, {{end}}{{literal .Name}}{{end}}], '{{.Grading}}', {{literal .ControlOf}})
{{- end}})
