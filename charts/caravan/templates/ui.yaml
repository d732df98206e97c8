{{- if .Values.ui.enabled }}
{{- $ui := dict "root" $ "name" (printf "%s-ui" .Release.Name) "args" (list "ui" "--listen=:7474") "settings" (dict) "replicas" 1 "producer" true "resources" .Values.ui.resources "tokenSecret" .Values.ui.tokenSecret }}
{{ include "caravan.deployment" $ui }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $ui.name }}
  labels: {{- include "caravan.labels" $ui | nindent 4 }}
spec:
  selector: {{- include "caravan.labels" $ui | nindent 4 }}
  ports: [{name: http, port: 7474}]
{{- end }}
