{{- range $given := .Values.models }}
{{- $model := mergeOverwrite (deepCopy $.Values.modelDefaults) $given }}
{{- $entry := deepCopy $given }}
{{- range keys $.Values.modelDefaults }}{{ $_ := unset $entry . }}{{ end }}
{{- if $model.vllm.enabled }}
{{- if $entry.url }}{{ fail (printf "the model %s has both a url and vllm; keep one" $model.name) }}{{ end }}
{{- $_ := set $entry "url" "http://127.0.0.1:8000/v1" }}
{{- end }}
{{- $name := include "caravan.name" (dict "root" $ "name" (base $model.name) "unique" $model.name) }}
{{- $group := printf "model.%s.%s" (regexReplaceAll "[^A-Za-z0-9_.-]+" $model.name "-" | trunc 60) (sha256sum $model.name | trunc 8) }}
{{- /* A worker needs no selection, so a new one does not restart it. */}}
{{- $worker := dict "models" (list (omit $entry "treatments" "sample" "reference_sample" "seed" "contexts" "types" "languages" "top" "corpus" "rule" "probes" "size")) }}
{{- $image := ternary $.Values.image $.Values.modelsImage (hasKey $entry "url") }}
{{ include "caravan.deployment" (dict "root" $ "name" $name "group" $group "image" $image "model" $model "settings" $worker "args" (list "worker" "model" $model.name) "replicas" $model.replicas "resources" $model.resources "autoscaling" $model.autoscaling) }}
{{ include "caravan.job" (dict "root" $ "name" (print "probe-" (base $model.name)) "settings" (dict "models" (list $entry))) }}
{{- end }}
