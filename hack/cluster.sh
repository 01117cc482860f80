#!/usr/bin/env bash
# A real one-node Kubernetes cluster from plain programs, with no Docker and no registry.
# It lives in its own network, mount and pid namespaces: nothing in it reaches the outside,
# and ending one process ends all of it. Needs Linux and root.
#
#   hack/cluster.sh up               start it, and return when the node is Ready
#   hack/cluster.sh load IMAGE.tar   import an image
#   hack/cluster.sh exec COMMAND...  run a command inside, with kubectl and helm set up
#   hack/cluster.sh down             stop it and remove its files
#
# CLUSTER_DIR holds its state and logs (default .cache/cluster). KUBERNETES_VERSION picks
# another release from conda-forge, and CNI_BIN names the CNI plugins' folder.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dir=$(realpath -m "${CLUSTER_DIR:-$root/.cache/cluster}")
export PATH=$root/.cache/tools/bin:$PATH:/usr/sbin:/sbin
# The cluster's bridge. Pods reach a server that was started with exec at this address.
host_ip=10.244.0.1

fail() {
  echo "$0: $*" >&2
  exit 1
}

# The pid file may outlive its process, and the number be used again.
running() {
  [ -s "$dir/pid" ] && grep -qzxF "$dir" "/proc/$(<"$dir/pid")/cmdline" 2>/dev/null
}

# Every pod has a container that only holds its namespaces.
build_pause_image() {
  mkdir "$dir/pause"
  cc -static -Os -o "$dir/pause/pause" -x c - <<'END'
#include <signal.h>
#include <unistd.h>
int main(void) { signal(SIGTERM, _exit); for (;;) pause(); }
END
  chmod -R a+rX "$dir/pause"
  "$root/hack/image.sh" "$dir/pause" localhost/pause:1 /pause "$dir/pause.tar"
}

up() {
  ! running || fail "a cluster is already up in $dir; stop it with: $0 down"
  "$root/hack/tools.sh" cluster
  [ -n "${CNI_BIN:-}" ] || "$root/hack/tools.sh" packages
  down
  mkdir -p "$dir"
  [ -z "$(ls -A "$dir")" ] || fail "$dir holds other files; set CLUSTER_DIR to an empty folder"
  chmod 700 "$dir"
  touch "$dir/pid"
  mkdir "$dir/log"
  build_pause_image
  env -i PATH="$PATH" HOME="$dir" CNI_BIN="${CNI_BIN:-/usr/lib/cni}" \
    setsid unshare --net --mount --pid --fork --mount-proc --kill-child \
    "$root/hack/cluster-node.sh" "$dir" $host_ip >"$dir/log/node" 2>&1 </dev/null &
  local unshare=$! deadline=$((SECONDS + 180))
  until [ -e "$dir/ready" ]; do
    [ -s "$dir/pid" ] || pgrep -P $unshare >"$dir/pid" || true
    if ! kill -0 $unshare 2>/dev/null || [ $SECONDS -gt $deadline ]; then
      stop
      tail -n 5 "$dir"/log/* >&2
      fail "the cluster did not start; its logs are in $dir/log"
    fi
    sleep 0.2
  done
  disown
  echo "The cluster is up."
}

stop() {
  running || return 0
  local pid
  pid=$(<"$dir/pid")
  kill -KILL "$pid"
  # The first process of a pid namespace is the last to go.
  while [ -e "/proc/$pid" ]; do sleep 0.1; done
}

down() {
  stop
  [ ! -e "$dir/pid" ] || rm -rf "$dir"
}

inside() {
  running || fail "no cluster is up in $dir; start one with: $0 up"
  exec nsenter --target "$(<"$dir/pid")" --net --mount --pid --wd="$PWD" \
    env -u http_proxy -u https_proxy -u HTTP_PROXY -u HTTPS_PROXY KUBECONFIG="$dir/kubeconfig" HOST_IP=$host_ip CLUSTER_DIR="$dir" "$@"
}

[ "$(uname -s)" = Linux ] && [ "$(id -u)" = 0 ] || fail "this cluster needs Linux and root; CONTRIBUTING.md says how to use another, such as kind"
case ${1:-} in
  up) up ;;
  down) down ;;
  load) inside ctr --namespace k8s.io images import "${2:?name an image archive}" ;;
  exec) inside "${2:?name a command}" "${@:3}" ;;
  *) fail "usage: $0 up | load IMAGE.tar | exec COMMAND... | down" ;;
esac
