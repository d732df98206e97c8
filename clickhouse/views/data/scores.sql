-- One row per score that an analysis can take. place is among its task's scores, and 0 for a Cultural Bias Score.
-- A variant is one of several rules for the same thing, which findings and robustness try in turn.
SELECT concat(task, '.', name) AS score, task, name, place, if(lower, 'lower', 'higher') AS better, is_variant, is_control
FROM values('task String, name String, place UInt8, lower Bool, is_variant Bool, is_control Bool'
{{- range $task := .}}
{{- range .Scores}},
    ({{literal $task.Name}}, {{literal .Name}}, {{.Place}}, {{.LowerIsBetter}}, {{.IsVariant}}, {{ne $task.ControlOf ""}})
{{- end}}
{{- range .Aggregates}},
    ({{literal $task.Name}}, 'cbs_{{.}}', 0, true, false, {{ne $task.ControlOf ""}})
{{- end}}
{{- end}})
