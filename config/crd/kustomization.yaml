apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/assay.dev_reviewfindings.yaml
- bases/assay.dev_reviewprofiles.yaml
- bases/assay.dev_reviewrepositories.yaml
- bases/assay.dev_reviewruns.yaml
