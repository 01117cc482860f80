#!/usr/bin/env bash
# The first process inside the namespaces that cluster.sh makes. It starts every component.
set -euo pipefail
[ $$ = 1 ] || { echo "$0 changes mounts and routes, so only cluster.sh may run it" >&2; exit 1; }
dir=$1 ip=$2 pods=${2%.*}.0/24
export KUBECONFIG=$dir/kubeconfig
cd "$dir"
mkdir pki cni sysctl

start() {
  "$@" >>"log/$1" 2>&1 &
}

isolate() {
  local path
  mount --make-rshared /
  for path in /run /var/lib/cni /var/lib/kubelet /var/log/pods /var/log/containers; do
    mkdir -p $path
    mount -t tmpfs tmpfs $path
  done
  # The kubelet sets these for the whole machine, so it gets copies.
  for path in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_maxkeys,keys/root_maxbytes}; do
    cat "/proc/sys/$path" >"sysctl/${path//\//_}"
    mount --bind "sysctl/${path//\//_}" "/proc/sys/$path"
  done
  ip link set lo up
  # Left to itself, a bridge takes the address of one of its ports, and changes it as pods come and go.
  ip link add cni0 address 02:00:00:00:00:01 type bridge
  ip addr add "$ip/24" dev cni0
  ip link set cni0 up
  ip route add default dev cni0
}

start_control_plane() {
  local token
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >pki/tokens.csv
  openssl genrsa -out pki/sa.key 2048
  start etcd --data-dir=etcd --unsafe-no-fsync
  start_api_server
  until [ -s pki/apiserver.crt ]; do sleep 0.1; done
  kubectl config set-cluster test --server="https://$ip:6443" --certificate-authority="$dir/pki/apiserver.crt"
  kubectl config set-credentials admin --token="$token"
  kubectl config set-context test --cluster=test --user=admin
  kubectl config use-context test
  until kubectl get --raw /readyz; do sleep 0.5; done
}

start_api_server() {
  # OwnerReferencesPermissionEnforcement is on in OpenShift, and asks more of a controller's role.
  start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=pki --advertise-address="$ip" \
    --service-cluster-ip-range=10.96.0.0/24 --service-account-issuer=https://kubernetes.default.svc \
    --service-account-key-file=pki/sa.key --service-account-signing-key-file=pki/sa.key \
    --token-auth-file=pki/tokens.csv --authorization-mode=RBAC --kubelet-preferred-address-types=InternalIP \
    --enable-admission-plugins=OwnerReferencesPermissionEnforcement
  api_server=$!
}

start_runtime() {
  cat >cni/10.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "ranges": [[{"subnet": "$pods"}]], "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
  cat >containerd.toml <<END
version = 2
root = "$dir/containerd"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/pause:1"
  restrict_oom_score_adj = true # works without CAP_SYS_RESOURCE
  disable_apparmor = true
  disable_hugetlb_controller = true
  cni = {bin_dir = "$CNI_BIN", conf_dir = "$dir/cni"}
END
  start containerd --config containerd.toml
}

start_node() {
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
oomScoreAdj: 0
maxOpenFiles: $(ulimit -Hn)
resolvConf: ""
clusterDNS: [$ip]
clusterDomain: cluster.local
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
END
  cat >Corefile <<END
cluster.local {
  bind $ip
  kubernetes cluster.local {
    kubeconfig $KUBECONFIG test
  }
}
END
  ctr --namespace k8s.io images import pause.tar
  start kubelet --config=kubelet.yaml --kubeconfig="$KUBECONFIG" --hostname-override=node --node-ip="$ip" --cert-dir=pki
  start kube-proxy --kubeconfig="$KUBECONFIG" --hostname-override=node --cluster-cidr="$pods" --oom-score-adj=0 \
    --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 --conntrack-tcp-timeout-close-wait=0
  start coredns -conf Corefile
}

# The chaos suite asks for a fault by writing its name to the pipe, and the file "fault" is there until it is over.
serve_faults() {
  local fault
  while read -r fault; do
    case $fault in
      api-server)
        kill -KILL "$api_server"
        wait "$api_server" || true
        start_api_server
        until kubectl get --raw /readyz; do sleep 0.5; done ;;
      disk)
        # Every pod's scratch space and the manager's store are on it.
        until mount -o "remount,size=$(df --output=used /var/lib/kubelet | tail -n 1 | tr -d ' ')k" /var/lib/kubelet; do :; done
        sleep 5
        mount -o remount,size=50% /var/lib/kubelet ;;
    esac
    rm -f fault
  done <>faults
}

isolate
start_runtime
start_control_plane
start kube-controller-manager --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0 \
  --service-account-private-key-file=pki/sa.key --root-ca-file=pki/apiserver.crt
start kube-scheduler --kubeconfig="$KUBECONFIG" --leader-elect=false --secure-port=0
start_node
until kubectl wait node/node --for=condition=Ready && kubectl get serviceaccount default; do sleep 0.5; done
mkfifo faults
touch ready
serve_faults
