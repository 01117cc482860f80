apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: assay-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: assay-manager}
subjects:
- {kind: ServiceAccount, name: assay-manager, namespace: system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: assay-manager
  namespace: system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: assay-manager}
subjects:
- {kind: ServiceAccount, name: assay-manager, namespace: system}
