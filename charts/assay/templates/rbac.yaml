apiVersion: v1
kind: ServiceAccount
metadata:
  name: assay-manager
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "assay.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: assay-manager
  labels:
    {{- include "assay.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: assay-manager}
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
