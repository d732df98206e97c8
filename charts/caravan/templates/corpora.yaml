{{- range $corpus := .Values.corpora }}
{{- $producers := int ($corpus.producers | default 1) }}
{{- range $i := until $producers }}
{{- $entry := set (omit $corpus "producers") "part" (printf "%d/%d" (add1 $i) $producers) }}
{{- $work := dict "root" $ "name" (print "count-" $corpus.name) "settings" (dict "corpora" (list $entry)) }}
{{- if $corpus.follow }}
{{- $name := include "caravan.name" (dict "root" $ "name" (print "follow-" $corpus.name) "unique" (pick $entry "name" "lang" "part" "fold" "normalization" | toJson)) }}
{{ include "caravan.deployment" (dict "root" $ "name" $name "settings" $work.settings "args" (list "run" "--workers=0") "replicas" 1 "resources" $.Values.jobs.resources "producer" true) }}
{{- else }}
{{ include "caravan.job" $work }}
{{- end }}
{{- end }}
{{- end }}
