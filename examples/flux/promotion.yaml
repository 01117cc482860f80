# production is applied only once the run in ./review has passed at the same revision.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: review
spec:
  sourceRef: {kind: GitRepository, name: fleet}
  path: ./review
  targetNamespace: shop
  interval: 10m
  retryInterval: 30s
  prune: true
  # A run is immutable, so each new head replaces it.
  force: true
  wait: true
  # A person may take longer. Flux then looks again after retryInterval, at no cost.
  timeout: 30m
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: production
spec:
  dependsOn: [{name: review}]
  sourceRef: {kind: GitRepository, name: fleet}
  path: ./production
  targetNamespace: shop
  interval: 10m
  prune: true
