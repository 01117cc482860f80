#!/usr/bin/env bash
# Fails if a generated file or a go.mod is stale, or if the manifests do not render.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "$0: $*" >&2
  exit 1
}

checksums() {
  find api config charts docs/reference -type f -exec cksum {} + | sort -k 3
}

before=$(checksums)
hack/generate.sh
diff <(echo "$before") <(checksums) || fail "those files were stale; they are generated now, so commit them"

for module in . hack/tools/*; do
  go mod tidy -C "$module" -diff || fail "run go mod tidy in $module"
done

cgo=$(go list -deps -f '{{if and .CgoFiles (not .Standard)}}{{.ImportPath}}{{end}}' ./cmd/manager)
[ -z "$cgo" ] || fail "the manager must stay free of cgo, but imports: $cgo"

helm lint --strict --quiet charts/assay --kube-version 1.32.0
kubectl kustomize config/samples >/dev/null

# The two ways to install must bring the same objects. This catches a file that a kustomization omits.
objects() {
  awk '/^kind:/ {kind = $2} /^metadata:/ {inside = 1} inside && /^  name:/ {print kind, $2; inside = 0}' | grep -v '^Namespace ' | sort
}
diff <(helm template assay charts/assay --kube-version 1.32.0 | objects) <(kubectl kustomize config/default | objects) ||
  fail "the chart (<) and config/default (>) install different objects"
