# Configures and starts reviews, and triages findings that do not bear on the verdict.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: assay-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
- apiGroups: [assay.dev]
  resources: [reviewprofiles, reviewrepositories, reviewruns]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
- apiGroups: [assay.dev]
  resources: [reviewfindings]
  verbs: [get, list, watch, patch]
# For the records, from which a report and its diff are read.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list]
