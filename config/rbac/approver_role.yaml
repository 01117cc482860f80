# Decides gates and triages any finding. It joins no built-in role, so it is always given by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: assay-approver
rules:
- apiGroups: [assay.dev]
  resources: [reviewruns]
  verbs: [get, list, watch, patch, approve]
- apiGroups: [assay.dev]
  resources: [reviewfindings]
  verbs: [get, list, watch, patch]
# For the records, from which a report and its diff are read.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get, list]
