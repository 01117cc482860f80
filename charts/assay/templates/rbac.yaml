apiVersion: v1
kind: ServiceAccount
metadata:
  name: assay-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
{{- $role := "assay-manager" }}
{{- with .Values.watchNamespaces }}
{{- $role = "assay-token-reviewer" }}
{{- range append . $.Release.Namespace | uniq }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: assay-manager-runs
  namespace: {{ quote . }}
  labels:
    {{- include "assay.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: assay-manager}
subjects:
- {kind: ServiceAccount, name: assay-manager, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
---
# Checking a worker's token is the one right that no namespace can grant.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  labels:
    {{- include "assay.labels" $ | nindent 4 }}
rules:
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $role }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role }}}
subjects:
- {kind: ServiceAccount, name: assay-manager, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: assay-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: assay-manager}
subjects:
- {kind: ServiceAccount, name: assay-manager, namespace: {{ .Release.Namespace | quote }}}
{{- include "assay.files" (dict "root" . "folder" "rbac") }}
