#!/usr/bin/env bash
# Writes every generated file. The sources are the markers in the Go code, and the
# roles and policies in config/.
set -euo pipefail
cd "$(dirname "$0")/.."

rm -f config/crd/bases/*.yaml
controller-gen object crd paths=./api/... output:crd:artifacts:config=config/crd/bases
controller-gen rbac:roleName=assay-manager paths="./internal/...;./cmd/manager" output:rbac:artifacts:config=config/rbac

go run ./hack/reference

# A chart cannot read outside its folder, so it gets copies, which its templates label.
files=charts/assay/files
rm -rf $files
mkdir -p $files/{crds,rbac,policy}
cp config/crd/bases/*.yaml $files/crds
cp config/rbac/{role,viewer_role,editor_role,approver_role}.yaml $files/rbac
find config/policy -name '*.yaml' ! -name kustomization.yaml -exec cp {} $files/policy \;
