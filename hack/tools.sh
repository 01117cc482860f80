#!/usr/bin/env bash
# Installs pinned programs into .cache/tools/bin. What is already there is left alone.
#
#   hack/tools.sh NAME...
#
# Names: controller-gen, golangci-lint, shellcheck, helm, envtest, cluster, gitea, tflint, buf, llama.cpp,
# deno, ruff, crds (those of the tools in examples/), and two that need root: packages (the cluster's and the image's Debian packages) and chromium.
#
# Built programs come from conda-forge, through micromamba, mamba or conda. Without one
# of those, Go provides all that `make test`, `make lint` and `make generate` need.
set -euo pipefail

KUBERNETES_VERSION=${KUBERNETES_VERSION:-1.34.3}
GOLANGCI_LINT_VERSION=2.12.2
SHELLCHECK_VERSION=0.11.0
HELM_VERSION=4.2.0
GITEA_VERSION=1.25.5
TFLINT_VERSION=0.62.1
BUF_VERSION=1.66.0
DENO_VERSION=2.8.0
RUFF_VERSION=0.16.9
COREDNS_VERSION=1.8.4
LLAMA_CPP_VERSION=9222
SETUP_ENVTEST_VERSION=0.25.3
ARGO_WORKFLOWS_VERSION=4.0.5
TEKTON_VERSION=1.13.0
KUSTOMIZE_CONTROLLER_VERSION=1.9.4
DEBIAN_PACKAGES=(ca-certificates containerd containernetworking-plugins git iproute2 iptables
  openssh-client openssl procps runc util-linux)

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.cache/tools
conda=$(command -v micromamba mamba conda | head -n 1) || true

fail() {
  echo "$0: $*" >&2
  exit 1
}

# provide FOLDER PROGRAMS INSTALLER...
# Runs INSTALLER with $dir set, unless it has succeeded before, then links PROGRAMS from $dir/bin.
# FOLDER holds the version, so a new pin installs afresh and an old one is still there to go back to.
provide() {
  local dir=$tools/pkg/$1 programs=$2 program
  if [ ! -e "$dir/.installed" ]; then
    echo "Installing $1" >&2
    rm -rf "$dir"
    "${@:3}"
    touch "$dir/.installed"
  fi
  for program in $programs; do
    [ "$tools/bin/$program" -ef "$dir/bin/$program" ] || ln -sf "../pkg/$1/bin/$program" "$tools/bin/$program"
  done
}

# from_conda PACKAGE VERSION PROGRAMS
from_conda() {
  provide "$1-$2" "$3" conda_create "$1=$2"
}

conda_create() {
  [ -n "$conda" ] || fail "$1 comes from conda-forge: install micromamba, mamba or conda, and run this again"
  "$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$1" >&2
}

# from_conda_or_go PACKAGE VERSION PROGRAM GO_PACKAGE
from_conda_or_go() {
  if [ -n "$conda" ]; then
    from_conda "$1" "$2" "$3"
  else
    provide "$1-$2" "$3" go_install "$4@v$2"
  fi
}

go_install() {
  GOBIN=$dir/bin go install "$1"
}

# from_module PROGRAM builds the one tool of the module hack/tools/PROGRAM.
from_module() {
  local module=$root/hack/tools/$1
  provide "$1-$(cksum <"$module/go.mod" | cut -d ' ' -f 1)" "$1" go_build_tool "$module" "$1"
}

go_build_tool() {
  go build -C "$1" -o "$dir/bin/$2" tool
}

setup_envtest() {
  local assets
  assets=$(go run "sigs.k8s.io/controller-runtime/tools/setup-envtest@v$SETUP_ENVTEST_VERSION" \
    use "${KUBERNETES_VERSION%.*}.x" --bin-dir "$dir" --print path)
  ln -s "$assets" "$dir/bin"
}

control_plane() {
  from_conda kubernetes-server "$KUBERNETES_VERSION" "kube-apiserver kube-controller-manager kube-scheduler"
  from_conda kubernetes-client "$KUBERNETES_VERSION" kubectl
  # The packaged etcd is 3.4, which sends no watch progress, so informers stall on it.
  from_module etcd
}

# crd MODULE@VERSION FILE copies a definition out of a Go module, into .cache/tools/crds.
crd() {
  go mod download -C / "$1"
  mkdir -p "$tools/crds"
  install -m 644 "$(go env GOMODCACHE)/$1/$2" "$tools/crds"
}

debian_packages() {
  command -v apt-get >/dev/null || fail "install what Debian calls $*; see CONTRIBUTING.md"
  local package missing=()
  for package in "$@"; do
    dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || fail "packages are missing; run: sudo apt-get install ${missing[*]}"
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}

install_tool() {
  case $1 in
    controller-gen) from_module controller-gen ;;
    golangci-lint)
      from_conda_or_go golangci-lint $GOLANGCI_LINT_VERSION golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint ;;
    helm) from_conda_or_go kubernetes-helm $HELM_VERSION helm helm.sh/helm/v4/cmd/helm ;;
    shellcheck) from_conda shellcheck $SHELLCHECK_VERSION shellcheck ;;
    gitea) from_conda gitea $GITEA_VERSION gitea ;;
    tflint) from_conda tflint $TFLINT_VERSION tflint ;;
    buf) from_conda buf $BUF_VERSION buf ;;
    llama.cpp) from_conda llama.cpp $LLAMA_CPP_VERSION llama-server ;;
    deno) from_conda deno $DENO_VERSION deno ;;
    ruff) from_conda ruff $RUFF_VERSION ruff ;;
    crds)
      crd github.com/argoproj/argo-workflows/v4@v$ARGO_WORKFLOWS_VERSION manifests/base/crds/full/argoproj.io_workflowtemplates.yaml
      crd github.com/tektoncd/pipeline@v$TEKTON_VERSION config/300-crds/300-task.yaml
      crd github.com/tektoncd/pipeline@v$TEKTON_VERSION config/300-crds/300-pipeline.yaml
      crd github.com/fluxcd/kustomize-controller@v$KUSTOMIZE_CONTROLLER_VERSION config/crd/bases/kustomize.toolkit.fluxcd.io_kustomizations.yaml ;;
    packages) debian_packages "${DEBIAN_PACKAGES[@]}" ;;
    chromium) command -v chromium google-chrome >/dev/null || debian_packages chromium fonts-dejavu-core ;;
    envtest)
      if [ -n "$conda" ] && [ "$(uname -s)" = Linux ]; then
        control_plane
      else
        provide "envtest-$KUBERNETES_VERSION" "etcd kube-apiserver kubectl" setup_envtest
      fi ;;
    cluster)
      control_plane
      from_conda kubernetes-node "$KUBERNETES_VERSION" "kubelet kube-proxy"
      from_conda coredns $COREDNS_VERSION coredns ;;
    *) fail "unknown tool $1; the top of this script lists them" ;;
  esac
}

[ $# -gt 0 ] || fail "name a tool; the top of this script lists them"
mkdir -p "$tools/bin" "$tools/pkg"
for name in "$@"; do
  install_tool "$name"
done
