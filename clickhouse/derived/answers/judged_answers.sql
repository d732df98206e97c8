-- One row per row of parsed_answers.sql, with a judgment for each of the task's scores: the best that the reply gets from any of its right answers.
-- This is no table: the files that work out scores have it pasted in.
SELECT
    *,
    {{- if .Scores}}
    caravan_best(
        arrayMap(
            -- A tagger's type may have no label yet, and then there is nothing to be right about.
            answer -> [{{range $i, $score := .Scores}}{{if $i}},{{end}}
                caravan_judgment(if(answer = '', NULL, CAST({{.Value}} AS Nullable(Float64))), {{.Weight}}){{end}}],
            right_answers),
        [{{range $i, $score := .Scores}}{{if $i}}, {{end}}{{if .LowerIsBetter}}-1{{else}}1{{end}}{{end}}]) AS judgments
    {{- else}}
    arrayPopBack([caravan_judgment(0, 0)]) AS judgments
    {{- end}}
FROM ({{template "parsed_answers" .}})
