{{- range $role := list (dict "group" "counters" "command" "count" "topic" "blocks") (dict "group" "samplers" "command" "sample" "topic" "sample-blocks") }}
{{- $values := get $.Values $role.group }}
{{- $own := dict "name" (printf "%s-%s" $.Release.Name $role.group) "args" (list "worker" $role.command) "settings" (dict "count" (merge (dict "workers" $values.threads) (pick $values "allow"))) }}
{{ include "caravan.deployment" (set (merge $own $role $values) "root" $) }}
{{- end }}
