#!/usr/bin/env bash
# Packs one program, with the libraries that it loads, as the image localhost/NAME:dev.
#
#   hack/program-image.sh PROGRAM OUT.tar
set -euo pipefail
program=$1 name=$(basename "$1")

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
install -D "$program" "$root/usr/local/bin/$name"
# A program may need the loader and no library, which ldd then does not show; that of the shell is the same.
for library in $(ldd "$program" /bin/sh 2>/dev/null | grep -o '/[^ ]* (' | tr -d ' (' || true); do
  install -D "$library" "$root$library"
done
"$(dirname "$0")/image.sh" "$root" "localhost/$name:dev" "/usr/local/bin/$name" "$2"
