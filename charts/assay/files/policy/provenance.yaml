# The manager believes only records, Jobs, pods and findings with the label assay.dev/run-uid.
# So only the manager may give an object that label, and for a pod, only the Job controller.
# Each is known by the status that it may write, which keeps account names out of the policy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: provenance.assay.dev
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
        - {key: assay.dev/run-uid, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [configmaps, pods]
      - apiGroups: [batch]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [jobs]
      - apiGroups: [assay.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [reviewfindings]
  matchConditions:
    - name: label-changes
      expression: >-
        oldObject == null ||
        object.metadata.?labels[?'assay.dev/run-uid'] != oldObject.metadata.?labels[?'assay.dev/run-uid']
  validations:
    - reason: Forbidden
      expression: >-
        (request.resource.resource == 'pods' ? authorizer.group('batch').resource('jobs') : authorizer.group('assay.dev').resource('reviewruns'))
        .subresource('status').namespace(request.namespace).check('update').allowed()
      message: only Assay may set the label assay.dev/run-uid
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: provenance.assay.dev
spec:
  policyName: provenance.assay.dev
  validationActions: [Deny]
