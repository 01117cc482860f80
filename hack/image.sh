#!/usr/bin/env bash
# Packs a folder as an image of one layer, in the archive format that `docker load`,
# `kind load image-archive` and `ctr images import` read. The same files give the same bytes.
#
#   hack/image.sh FOLDER NAME:TAG ENTRYPOINT OUT.tar
set -euo pipefail
folder=$1 name=$2 entrypoint=$3 out=$4

pack() {
  tar --create --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner "$@"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pack --directory "$folder" --file "$work/layer.tar" .
cat >"$work/config.json" <<END
{"os": "linux", "architecture": "$(go env GOARCH)",
 "config": {"User": "65532:65532", "Entrypoint": ["$entrypoint"], "Env": ["PATH=/usr/local/bin:/usr/bin"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:$(sha256sum <"$work/layer.tar" | cut -d ' ' -f 1)"]}}
END
cat >"$work/manifest.json" <<END
[{"Config": "config.json", "RepoTags": ["$name"], "Layers": ["layer.tar"]}]
END
pack --directory "$work" --file "$out" config.json layer.tar manifest.json
