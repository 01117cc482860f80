apiVersion: assay.dev/v1alpha1
kind: ReviewRun
metadata:
  name: shop-42
spec:
  repository: shop
  pullRequest: 42
