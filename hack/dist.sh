#!/usr/bin/env bash
# Writes what a release holds to dist, for `make dist`.
#
#   hack/dist.sh VERSION IMAGE
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1#v} image=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p dist

flags="-s -w -X assay.dev/assay/internal/cli.release=v$version"
[ "$(go env GOOS)" != linux ] || flags+=" -extldflags=-static"
go build -ldflags="$flags" -o "$work/assay" ./cmd/assay
cp LICENSE README.md "$work"
hack/licenses.sh >"$work/THIRD_PARTY_LICENSES"
ln -s assay "$work/kubectl-assay"
tar -czf "dist/assay_${version}_$(go env GOOS)_$(go env GOARCH).tar.gz" -C "$work" assay kubectl-assay LICENSE THIRD_PARTY_LICENSES README.md

cp -r charts/assay "$work/chart"
sed -e "s|^  repository: .*|  repository: ${image%:*}|" -e "s|^  tag: .*|  tag: \"${image##*:}\"|" charts/assay/values.yaml >"$work/chart/values.yaml"
helm package "$work/chart" --version "$version" --app-version "$version" --destination dist >/dev/null
{
  cat config/default/namespace.yaml
  helm template assay "dist/assay-$version.tgz" --namespace assay-system --kube-version 1.32.0
} >"dist/assay-$version.yaml"

cd dist
shasum --algorithm 256 "assay_${version}_"* "assay-$version".* >checksums.txt
