{{- if .Values.crds.enabled }}
{{- $annotations := ternary (dict "helm.sh/resource-policy" "keep") dict .Values.crds.keep }}
{{- include "assay.files" (dict "root" . "folder" "crds" "annotations" $annotations) }}
{{- end }}
