apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay-system
labels:
- pairs:
    app.kubernetes.io/name: assay
resources:
- namespace.yaml
- ../crd
- ../rbac
- ../policy
- ../manager
