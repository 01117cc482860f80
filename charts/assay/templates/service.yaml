apiVersion: v1
kind: Service
metadata:
  name: assay
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "assay.selector" . | nindent 4 }}
  ports:
  - {name: worker-api, port: 443, targetPort: worker-api}
  - {name: webhooks, port: 80, targetPort: webhooks}
  - {name: metrics, port: 8080, targetPort: metrics}
