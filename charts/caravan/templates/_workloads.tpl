{{/* A consumer group. Takes what caravan.pod does, with replicas, autoscaling and group, and topic if it has only one. */}}
{{- define "caravan.deployment" -}}
{{- $kafka := .root.Values.kafka -}}
{{- $scaled := dig "autoscaling" "enabled" false . -}}
---
{{ include "caravan.configMap" . }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .name }}
  labels: {{- include "caravan.labels" . | nindent 4 }}
spec:
  {{- if not $scaled }}
  replicas: {{ .replicas }}
  {{- end }}
  # No pod more than asked for, since each may hold a GPU.
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
  selector:
    matchLabels: {{- include "caravan.labels" . | nindent 6 }}
  template: {{- include "caravan.pod" (set . "worker" true) | nindent 4 }}
{{- if $scaled }}
{{- /* KEDA runs in a namespace of its own, where a Service's bare name means nothing. */}}
{{- $brokers := list }}
{{- range $kafka.brokers }}
{{- $brokers = append $brokers (regexReplaceAll "^([^.:\\[]+)(:[0-9]+)?$" . (printf "${1}.%s.svc${2}" $.root.Release.Namespace)) }}
{{- end }}
{{- $references := list }}
{{- range $parameter, $secret := dict "username" $kafka.userSecret "password" $kafka.passwordSecret "ca" $kafka.caSecret }}
{{- if $secret }}{{ $references = append $references (merge (dict "parameter" $parameter) $secret) }}{{ end }}
{{- end }}
{{- if $references }}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: {{ .name }}
spec:
  secretTargetRef: {{ toJson $references }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- /* KEDA puts keda-hpa- before this name, and the whole must fit a label's 63 characters. */}}
  name: {{ ternary .name (printf "%s-%s" (trunc 45 .name | trimAll "-.") (sha256sum .name | trunc 8)) (le (len .name) 54) }}
spec:
  scaleTargetRef: {name: {{ .name }}}
  # Only a member can tell the group of a new topic, so one must stay.
  minReplicaCount: {{ max 1 .replicas }}
  maxReplicaCount: {{ .autoscaling.maxReplicas }}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: {{ join "," $brokers | quote }}
        consumerGroup: {{ printf "%s.%s" $kafka.prefix .group | quote }}
        {{- with .topic }}
        topic: {{ printf "%s.%s" $kafka.prefix . | quote }}
        offsetResetPolicy: earliest
        {{- else }}
        # Between sets the group has no offsets, and KEDA then looks at every topic. It must take none of those for lag.
        offsetResetPolicy: latest
        scaleToZeroOnInvalidOffset: "true"
        {{- end }}
        lagThreshold: {{ int .autoscaling.lagThreshold | quote }}
        tls: {{ ternary "enable" "disable" (or $kafka.tls (not (not $kafka.caSecret))) }}
        sasl: {{ get (dict "" "none" "plain" "plaintext" "scram-sha-256" "scram_sha256" "scram-sha-512" "scram_sha512") $kafka.sasl }}
      {{- if $references }}
      authenticationRef: {name: {{ .name }}}
      {{- end }}
{{- end }}
{{ end }}

{{/* A `caravan run` that leaves the work to the Deployments. Takes root, name and settings. A Job cannot be changed, so a change names a new one. */}}
{{- define "caravan.job" -}}
{{- $jobs := .root.Values.jobs -}}
{{- $settings := merge (dict "count" (dict "readers" $jobs.readers "window_mb" $jobs.windowMB)) .settings -}}
{{- $pod := dict "root" .root "name" .name "settings" $settings "args" (list "run" "--workers=0") "resources" $jobs.resources -}}
{{- $_ := set $pod "name" (include "caravan.name" (dict "root" .root "name" .name "unique" (include "caravan.pod" $pod))) -}}
---
{{ include "caravan.configMap" $pod }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $pod.name }}
  labels: {{- include "caravan.labels" $pod | nindent 4 }}
spec:
  backoffLimit: {{ $jobs.backoffLimit }}
  template: {{- include "caravan.pod" $pod | nindent 4 }}
{{ end }}
