{{- range $corpus := .Values.corpora }}
{{- $producers := int ($corpus.producers | default 1) }}
{{- range $i := until $producers }}
{{- $entry := set (omit $corpus "producers") "part" (printf "%d/%d" (add1 $i) $producers) }}
{{ include "caravan.job" (dict "root" $ "name" (print "count-" $corpus.name) "settings" (dict "corpora" (list $entry))) }}
{{- end }}
{{- end }}
