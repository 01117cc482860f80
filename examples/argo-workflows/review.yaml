# The step fails unless the run passes, and has its outputs either way.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: assay
spec:
  entrypoint: review
  serviceAccountName: assay-step
  arguments:
    parameters: [{name: repository}, {name: base}, {name: head}]
  templates:
    - name: review
      inputs:
        parameters:
          - {name: repository}
          - {name: base}
          - {name: head}
          - {name: advisory, default: "false"}
      volumes: [{name: results, emptyDir: {}}]
      container:
        image: localhost/assay:dev
        command: [/usr/local/bin/assay, run]
        args:
          - --repository={{inputs.parameters.repository}}
          - --base={{inputs.parameters.base}}
          - --head={{inputs.parameters.head}}
          - --advisory={{inputs.parameters.advisory}}
          - --results=/results
        volumeMounts: [{name: results, mountPath: /results}]
      outputs:
        parameters:
          - {name: run, valueFrom: {path: /results/run}}
          - {name: verdict, valueFrom: {path: /results/verdict}}
          - {name: reason, valueFrom: {path: /results/reason}}
          - {name: open, valueFrom: {path: /results/open}}
          - {name: critical, valueFrom: {path: /results/critical}}
          - {name: warning, valueFrom: {path: /results/warning}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: argo-executor
rules:
  - {apiGroups: [argoproj.io], resources: [workflowtaskresults], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: assay-step-argo
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: argo-executor}
subjects: [{kind: ServiceAccount, name: assay-step}]
