#!/usr/bin/env bash
# Usage: pack.sh TAGS GLIBC_PREFIX OUT_DIR. Makes the folder for `make gpu-check`.
set -euo pipefail
tags=$1 glibc=$2 out=$3
readonly limit_mib=60

fail() {
  echo "gpu-check: $*" >&2
  exit 1
}

rm -rf "$out"
mkdir -p "$out"
tools/release/portable.sh "$tags" "$glibc" "$out/match3" ./cmd/match3
install "$(dirname "$0")/run.sh" "$out"
echo "Built from $(git describe --always --dirty 2>/dev/null || echo "a tree without git") with $(go env GOVERSION)" >"$out/version.txt"

size=$(du -sm --apparent-size "$out" | cut -f1)
((size < limit_mib)) || fail "the folder has $size MiB, and must have under $limit_mib"
"$out/match3" eval --agent random --games 1 --device cpu >/dev/null 2>&1 || fail "$out/match3 does not run"
echo "$out has $size MiB; copy it to a machine with an NVIDIA card, and start run.sh there"
