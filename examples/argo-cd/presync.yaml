# Put this among the Application's manifests. The sync waits for the run, and stops if it fails.
# base is what is deployed and head what is about to be; have your promotion set both.
apiVersion: assay.dev/v1alpha1
kind: ReviewRun
metadata:
  name: before-sync
  annotations:
    argocd.argoproj.io/hook: PreSync
    argocd.argoproj.io/hook-delete-policy: BeforeHookCreation
spec:
  repository: shop
  base: v1.4.0
  head: v1.5.0
