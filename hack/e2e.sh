#!/usr/bin/env bash
# Runs the end-to-end suite, for `make e2e`. Arguments go to `go test`.
#
# With HOST_IP set, it uses the cluster of KUBECONFIG. Otherwise it starts a cluster of its own
# and stops it afterwards, unless KEEP_CLUSTER is set: then it shares the one of cluster.sh.
set -euo pipefail
cd "$(dirname "$0")/.."
suite=(./test/e2e -vet=off -count=1 -timeout="${E2E_TIMEOUT:-25m}" -v -ginkgo.v "$@")

hack/tools.sh helm gitea chromium crds
if [ -n "${HOST_IP:-}" ]; then
  exec go test "${suite[@]}"
fi

if [ -n "${KEEP_CLUSTER:-}" ]; then
  hack/cluster.sh exec true 2>/dev/null || hack/cluster.sh up
else
  export CLUSTER_DIR=$PWD/.cache/e2e-cluster
  hack/cluster.sh down
  trap 'hack/cluster.sh down' EXIT
  hack/cluster.sh up
fi
hack/cluster.sh load dist/assay-image.tar
hack/tools.sh tflint buf
go build -o bin/ ./examples/agent
for program in .cache/tools/bin/{tflint,buf} bin/agent; do
  hack/program-image.sh "$program" dist/program-image.tar
  hack/cluster.sh load dist/program-image.tar
done
go test -exec "'$PWD/hack/cluster.sh' exec" "${suite[@]}"
