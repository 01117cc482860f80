#!/usr/bin/env bash
# Assembles the image's files in a folder: Assay's programs, and this machine's git and CA
# certificates. `make image` and the Dockerfile both use it, through `make rootfs`.
#
#   hack/rootfs.sh FOLDER
#
# There is no shell, no passwd file and no ssh program: Assay speaks SSH itself.
set -euo pipefail
umask 022
root=$(realpath -m "$1")
cd "$(dirname "$0")/.."

fail() {
  echo "$0: $*" >&2
  exit 1
}

# take FILE... copies files of this machine to the same paths in the image.
take() {
  cp --dereference --parents --target-directory "$root" "$@"
}

# credit FILE... records the Debian packages that own the files, for their licences and for scanners.
credit() {
  command -v dpkg-query >/dev/null || return 0
  local package owners
  # A path may be recorded with or without /usr, so some of these are expected to miss.
  owners=$(realpath "$@" | sed 'p; s|^/usr||' | xargs dpkg-query --search 2>/dev/null) || true
  mkdir -p "$root/var/lib/dpkg/status.d"
  sed -n 's/^\([^ ]*\): .*/\1/p' <<<"$owners" | sort -u | while read -r package; do
    dpkg-query --status "$package" >"$root/var/lib/dpkg/status.d/${package%:*}"
    [ ! -e "/usr/share/doc/${package%:*}/copyright" ] || take "/usr/share/doc/${package%:*}/copyright"
  done
}

[ "$(uname -s)" = Linux ] || fail "this takes git from the machine, so it needs Linux; use: docker build -t localhost/assay:dev ."
certificates=/etc/ssl/certs/ca-certificates.crt
[ -e $certificates ] || fail "$certificates is missing; install ca-certificates, or use the Dockerfile"
[ ! -e "$root" ] || [ -e "$root/usr/local/bin" ] || fail "$root exists and is not an earlier result; name another folder"

rm -rf "$root"
mkdir -p "$root"/{etc,usr/bin,usr/local/bin,usr/share/git-core/templates,usr/share/doc/assay}
mkdir -m 1777 "$root/tmp"
cp LICENSE "$root/usr/share/doc/assay"
hack/licenses.sh >"$root/usr/share/doc/assay/THIRD_PARTY_LICENSES"
echo 'hosts: files dns' >"$root/etc/nsswitch.conf"

# The flag reaches only a program that uses cgo.
go build -ldflags='-s -w -extldflags=-static' -o "$root/usr/local/bin/" ./cmd/{manager,worker,assay}
for program in "$root"/usr/local/bin/*; do
  ! ldd "$program" &>/dev/null || fail "$program is not static"
done

core=$(git --exec-path)
programs=("$core/git" "$core/git-remote-http")
mapfile -t libraries < <(ldd "${programs[@]}" | grep -o '/[^ ]* (' | tr -d ' (' | sort -u)
# glibc loads this one by name when a thread of git exits, so ldd does not list it.
libraries+=("$(PATH=$PATH:/sbin ldconfig -p | awk '/libgcc_s.so.1 / && !n++ {print $NF}')")
take "${programs[@]}" "${libraries[@]}" $certificates
credit "${programs[@]}" "${libraries[@]}"
ln -s git-remote-http "$root$core/git-remote-https"
ln -s "$core/git" "$root/usr/bin/git"
[ ! -e /etc/os-release ] || take /etc/os-release
