#!/usr/bin/env bash
# Prints the krew manifest for the archives in dist.
#
#   hack/krew.sh VERSION REPOSITORY_URL
set -euo pipefail
cd "$(dirname "$0")/../dist"
version=${1#v} home=$2

cat <<END
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: assay
spec:
  version: v$version
  homepage: $home
  shortDescription: Run, read and approve Assay's code reviews
  platforms:
END
for archive in "assay_${version}_"*.tar.gz; do
  IFS=_ read -r _ _ os arch <<<"${archive%.tar.gz}"
  cat <<END
    - selector: {matchLabels: {os: $os, arch: $arch}}
      uri: $home/releases/download/v$version/$archive
      sha256: $(shasum --algorithm 256 "$archive" | cut -d ' ' -f 1)
      bin: assay
END
done
