#!/usr/bin/env bash
# Prints the licences and notices of the modules that Assay's programs link, for the archive and
# the image. Fails if a module has none, or one that Assay may not be shipped under.
# Go's own licence is that of the golang.org/x modules.
set -euo pipefail
cd "$(dirname "$0")/.."

# Apache-2.0, MIT, BSD, ISC, MPL-2.0 and the public domain, by words that each has.
allowed='Apache License|Permission is hereby granted|Redistribution and use|Permission to use, copy|Mozilla Public License|public domain'

go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/... | sort -u |
  while read -r module version dir; do
    text=$(find "$dir" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.go' -exec cat {} +)
    if ! grep -qiE "$allowed" <<<"$text" || grep -qE '^ *GNU (AFFERO |LESSER )?GENERAL PUBLIC LICENSE' <<<"$text"; then
      echo "$0: $module has no licence that is known to be allowed; look in $dir" >&2
      exit 1
    fi
    printf '\n==== %s %s\n\n%s\n' "$module" "$version" "$text"
  done
