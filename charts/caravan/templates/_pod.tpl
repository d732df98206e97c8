{{/* A name that is a valid label, and differs whenever "unique" does. Takes root, name and unique. */}}
{{- define "caravan.name" -}}
{{- $slug := regexReplaceAll "[^a-z0-9]+" (lower (printf "%s-%s" .root.Release.Name .name)) "-" -}}
{{ trimSuffix "-" (trunc 48 $slug) }}-{{ trunc 8 (sha256sum (print .root.Release.Name .unique)) }}
{{- end }}

{{- define "caravan.labels" -}}
app.kubernetes.io/name: caravan
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .name | quote }}
{{- end }}

{{/* The Secrets' keys that a pod has as files, by file name. */}}
{{- define "caravan.secrets" -}}
{{- $v := .root.Values -}}
{{- range $file, $secret := dict "kafka-password" $v.kafka.passwordSecret "kafka-ca" $v.kafka.caSecret "clickhouse-password" $v.clickhouse.passwordSecret "clickhouse-ca" $v.clickhouse.caSecret }}
{{- if $secret }}
- secret: {name: {{ quote $secret.name }}, items: [{key: {{ quote $secret.key }}, path: {{ $file }}}]}
{{- end }}
{{- end }}
{{- end }}

{{/* A pod's caravan.yaml: the services, and whatever "settings" adds. */}}
{{- define "caravan.settings" -}}
{{- $v := .root.Values -}}
{{- if and $v.kafka.sasl (not (and $v.kafka.userSecret $v.kafka.passwordSecret)) }}{{ fail "kafka.sasl needs kafka.userSecret and kafka.passwordSecret" }}{{ end -}}
{{- $all := dict "listen" ":9090" "benchmark" $v.benchmark "kafka" (pick $v.kafka "brokers" "prefix" "partitions" "replication" "tls" "sasl") "clickhouse" (pick $v.clickhouse "address" "database" "user" "tls") -}}
{{- range $service := list "kafka" "clickhouse" }}
{{- range $what := list "password" "ca" }}
{{- if index $v $service (print $what "Secret") }}{{ $_ := set (get $all $service) (print $what "_file") (printf "/etc/caravan/%s-%s" $service $what) }}{{ end }}
{{- end }}
{{- end }}
{{- toYaml (merge $all .settings) }}
{{- end }}

{{- define "caravan.configMap" -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .name }}
  labels: {{- include "caravan.labels" . | nindent 4 }}
data:
  caravan.yaml: |
    {{- include "caravan.settings" . | nindent 4 }}
{{- end }}

{{- define "caravan.secretVariables" -}}
{{- range $name, $secret := . }}
{{- if $secret }}
- {name: {{ $name }}, valueFrom: {secretKeyRef: {{ toJson $secret }}}}
{{- end }}
{{- end }}
{{- end }}

{{/* A pod template. Takes root, name, settings, args and resources; a Deployment's has worker, with producer if it serves no health checks, and a model's has model. */}}
{{- define "caravan.pod" -}}
{{- $v := .root.Values -}}
{{- $model := .model | default dict -}}
{{- $confined := dict "allowPrivilegeEscalation" false "capabilities" (dict "drop" (list "ALL")) -}}
metadata:
  labels: {{- include "caravan.labels" . | nindent 4 }}
  annotations:
    checksum/settings: {{ include "caravan.settings" . | sha256sum | quote }}
    {{- if and .worker (not .producer) }}
    prometheus.io/scrape: "true"
    prometheus.io/port: "9090"
    {{- end }}
spec:
  restartPolicy: {{ ternary "Always" "Never" (not (not .worker)) }}
  terminationGracePeriodSeconds: 40
  automountServiceAccountToken: false
  enableServiceLinks: false
  imagePullSecrets: {{ toJson $v.imagePullSecrets }}
  nodeSelector: {{ toJson ($model.nodeSelector | default dict) }}
  tolerations: {{ toJson ($model.tolerations | default list) }}
  securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
  {{- if dig "vllm" "enabled" false $model }}
  # A sidecar, so that it outlives the calls that the worker finishes on SIGTERM. Only its own pod can reach it.
  initContainers:
    - name: vllm
      restartPolicy: Always
      image: {{ quote $model.vllm.image }}
      command: [vllm, serve]
      args: {{ concat (list ($model.served_as | default $model.name) "--host=127.0.0.1" "--port=8000" (print "--tensor-parallel-size=" $model.vllm.gpus)) $model.vllm.args | toJson }}
      env:
        - {name: HOME, value: /home/caravan}
        - {name: USER, value: caravan}
        {{- include "caravan.secretVariables" (dict "HF_TOKEN" $v.hfTokenSecret) | nindent 8 }}
      resources: {{ merge (dict "limits" (dict "nvidia.com/gpu" $model.vllm.gpus)) $model.vllm.resources | toJson }}
      securityContext: {{ toJson $confined }}
      {{- $health := list "python3" "-c" "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')" | toJson }}
      startupProbe: {exec: {command: {{ $health }}}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 720}
      livenessProbe: {exec: {command: {{ $health }}}, periodSeconds: 30, timeoutSeconds: 20}
      volumeMounts: {{ concat (list (dict "name" "home" "mountPath" "/home/caravan") (dict "name" "shm" "mountPath" "/dev/shm")) $v.volumeMounts | toJson }}
  {{- end }}
  containers:
    - name: caravan
      image: {{ .image | default $v.image | quote }}
      args: {{ toJson .args }}
      env:
        - {name: CARAVAN_CONFIG, value: /etc/caravan/caravan.yaml}
        {{- include "caravan.secretVariables" (dict "CARAVAN_KAFKA_USER" $v.kafka.userSecret "HF_TOKEN" $v.hfTokenSecret "CARAVAN_API_KEY" $model.keySecret "CARAVAN_UI_TOKEN" .tokenSecret "AWS_ACCESS_KEY_ID" $v.s3.keyIdSecret "AWS_SECRET_ACCESS_KEY" $v.s3.keySecret) | nindent 8 }}
        {{- with $v.s3.endpoint }}
        - {name: AWS_ENDPOINT_URL, value: {{ quote . }}}
        {{- end }}
      resources: {{ toJson .resources }}
      securityContext: {{ toJson $confined }}
      {{- if and .worker (not .producer) }}
      ports: [{name: metrics, containerPort: 9090}]
      livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 20, timeoutSeconds: 10}
      readinessProbe: {httpGet: {path: /readyz, port: metrics}, timeoutSeconds: 5}
      {{- end }}
      volumeMounts: {{ concat (list (dict "name" "settings" "mountPath" "/etc/caravan" "readOnly" true) (dict "name" "home" "mountPath" "/home/caravan")) $v.volumeMounts | toJson }}
  volumes:
    - name: settings
      projected:
        defaultMode: 288 # 0440
        sources:
          - configMap: {name: {{ .name }}}
          {{- include "caravan.secrets" . | nindent 10 }}
    - {name: home, emptyDir: {}}
    {{- if dig "vllm" "enabled" false $model }}
    - {name: shm, emptyDir: {medium: Memory}}
    {{- end }}
    {{- range $v.volumes }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
