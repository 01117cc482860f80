# A decision on a gate must name its author, who needs the verb approve, and the gate must be open.
# Denials are Forbidden: Flux takes Invalid as a reason to recreate the object.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: approvals.assay.dev
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [assay.dev]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [reviewruns]
  variables:
    - name: after
      expression: "object.metadata.?annotations.orValue({})"
    - name: before
      expression: "oldObject == null ? {} : oldObject.metadata.?annotations.orValue({})"
    - name: gate
      expression: "oldObject == null ? '' : oldObject.?status.?gate.orValue('')"
    - name: given
      expression: >-
        variables.after.filter(k, (k.startsWith('approve.assay.dev/') || k.startsWith('reject.assay.dev/'))
        && (!(k in variables.before) || variables.before[k] != variables.after[k]))
  validations:
    - reason: Forbidden
      expression: "size(variables.given) == 0 || authorizer.requestResource.check('approve').allowed()"
      message: deciding a gate needs the verb approve on reviewruns, which the role assay-approver grants
    - reason: Forbidden
      expression: "variables.given.all(k, variables.after[k] == request.userInfo.username)"
      messageExpression: "'the value must be your user name, ' + request.userInfo.username"
    - reason: Forbidden
      expression: "variables.given.all(k, k.endsWith('/' + variables.gate))"
      messageExpression: "'that gate is not open; ' + (variables.gate == '' ? 'none is' : 'the open one is ' + variables.gate)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: approvals.assay.dev
spec:
  policyName: approvals.assay.dev
  validationActions: [Deny]
