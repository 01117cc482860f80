{{- range .Values.networkPolicy.namespaces }}
---
# Every Job but prepare, which also needs the git host.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: assay-jobs
  namespace: {{ quote . }}
  labels:
    {{- include "assay.labels" $ | nindent 4 }}
spec:
  podSelector:
    matchExpressions:
    - {key: assay.dev/task, operator: Exists}
    - {key: assay.dev/task, operator: NotIn, values: [prepare]}
  policyTypes: [Ingress, Egress]
  egress:
  - to:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: {{ quote $.Release.Namespace }}}
      podSelector:
        matchLabels:
          {{- include "assay.selector" $ | nindent 10 }}
    ports: [{port: 8443}]
  - to:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: {{ quote $.Values.networkPolicy.dnsNamespace }}}
    ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}, {port: 5353, protocol: UDP}, {port: 5353, protocol: TCP}]
{{- end }}
