# The account of a pipeline's step that calls `assay run`. It cannot approve, or change a profile.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: assay-step
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: assay-step
rules:
  - {apiGroups: [assay.dev], resources: [reviewruns], verbs: [create, get, list, watch, patch]}
  # For the report.
  - {apiGroups: [assay.dev], resources: [reviewfindings], verbs: [list]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: assay-step
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: assay-step}
subjects: [{kind: ServiceAccount, name: assay-step}]
