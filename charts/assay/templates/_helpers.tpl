{{/* A cluster has one Assay, so names are fixed and do not follow the release's. */}}

{{- define "assay.labels" -}}
app.kubernetes.io/name: assay
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "assay.selector" -}}
app.kubernetes.io/name: assay
app.kubernetes.io/component: manager
{{- end }}

{{- define "assay.image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag }}
{{- end }}

{{/*
Renders the objects in files/FOLDER, which `make generate` copies from config/, with the
release's labels and namespace. Takes a dict: root, folder and, optionally, annotations.
*/}}
{{- define "assay.files" -}}
{{- range $path, $_ := .root.Files.Glob (printf "files/%s/*.yaml" .folder) }}
  {{- range regexSplit "(?m)^---\\s*$" ($.root.Files.Get $path) -1 }}
    {{- with fromYaml . }}
      {{- if .Error }}{{ fail (printf "%s: %s" $path .Error) }}{{ end }}
      {{- $metadata := merge .metadata (dict "labels" (include "assay.labels" $.root | fromYaml)) }}
      {{- with $.annotations }}{{ $_ := merge $metadata (dict "annotations" .) }}{{ end }}
      {{- if $metadata.namespace }}{{ $_ := set $metadata "namespace" $.root.Release.Namespace }}{{ end }}
---
{{ toYaml . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
