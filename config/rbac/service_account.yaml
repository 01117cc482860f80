apiVersion: v1
kind: ServiceAccount
metadata:
  name: assay-manager
  namespace: system
