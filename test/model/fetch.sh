#!/usr/bin/env bash
# Prints the path of the test model, after downloading and converting it if need be.
set -euo pipefail

name=HuggingFaceTB/SmolLM2-1.7B-Instruct
here=$(cd "$(dirname "$0")" && pwd)
cache=$here/../../.cache
model=$cache/models/${name#*/}-Q8_0.gguf

if [ ! -e "$model" ]; then
  mkdir -p "$cache/models"
  work=$(mktemp -d "$cache/models/convert.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  programs=$(dirname "$(realpath "$cache/tools/bin/llama-server")")
  python3 -m venv "$work/python"
  "$work/python/bin/pip" install --quiet --requirement "$here/requirements.txt" >&2
  "$work/python/bin/python" "$here/convert.py" "$name" "$cache/models/hub" "$work/full.gguf" >&2
  "$programs/llama-quantize" "$work/full.gguf" "$work/small.gguf" Q8_0 >&2
  mv "$work/small.gguf" "$model"
fi
echo "$model"
