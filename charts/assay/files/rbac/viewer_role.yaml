# Reads reviews. Findings quote code, so this is also a right to read parts of the repository.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: assay-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [assay.dev]
  resources: [reviewfindings, reviewprofiles, reviewrepositories, reviewruns]
  verbs: [get, list, watch]
# For the records, from which a report and its diff are read.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list]
