---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: assay-manager
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - delete
  - deletecollection
  - get
  - list
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - assay.dev
  resources:
  - reviewfindings
  - reviewruns
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - assay.dev
  resources:
  - reviewfindings/status
  - reviewrepositories/finalizers
  - reviewrepositories/status
  - reviewruns/finalizers
  - reviewruns/status
  verbs:
  - update
- apiGroups:
  - assay.dev
  resources:
  - reviewprofiles
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - assay.dev
  resources:
  - reviewprofiles/status
  verbs:
  - patch
  - update
- apiGroups:
  - assay.dev
  resources:
  - reviewrepositories
  verbs:
  - create
  - get
  - list
  - update
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - tekton.dev
  resources:
  - customruns
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tekton.dev
  resources:
  - customruns/finalizers
  - customruns/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: assay-manager
  namespace: system
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - update
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
  - get
  - update
