# Triage must name its author. Where the finding bears on the verdict, they need the verb approve on its run.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: triage.assay.dev
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [assay.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [reviewfindings]
  matchConditions:
    - name: triage-changes
      expression: "oldObject == null ? has(object.spec.triage) : object.spec.?triage != oldObject.spec.?triage"
  validations:
    - reason: Forbidden
      expression: >-
        !object.spec.decisive || authorizer.group('assay.dev').resource('reviewruns')
        .namespace(request.namespace).name(object.spec.run).check('approve').allowed()
      message: this finding bears on the verdict, so its triage needs the verb approve on reviewruns, which the role assay-approver grants
    - reason: Forbidden
      expression: "!has(object.spec.triage) || object.spec.triage.by == request.userInfo.username"
      messageExpression: "'spec.triage.by must be your user name, ' + request.userInfo.username"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: triage.assay.dev
spec:
  policyName: triage.assay.dev
  validationActions: [Deny]
