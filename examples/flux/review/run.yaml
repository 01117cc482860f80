# base is what is deployed and head what is about to be; have your promotion set both.
apiVersion: assay.dev/v1alpha1
kind: ReviewRun
metadata:
  name: promotion
spec:
  repository: shop
  base: v1.4.0
  head: v1.5.0
