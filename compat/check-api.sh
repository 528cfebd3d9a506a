#!/usr/bin/env bash
# Fails if the exported Go API breaks that of any release. The arguments go to apistubs.
set -euo pipefail
cd "$(dirname "$0")/.."
apidiff=golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
module=$(go list -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

go run ./compat/apistubs "$@" "$scratch/current"
go -C "$scratch/current" run "$apidiff" -m -w "$scratch/current.api" "$module"
for release in compat/testdata/v*; do
  # apidiff takes the older module from the current folder. It exits with 0 whatever it finds.
  breaks=$(go -C "$release/api" run "$apidiff" -m -incompatible "$module" "$scratch/current.api")
  if [ -n "$breaks" ]; then
    printf 'These changes break programs written against %s:\n%s\n' "${release##*/}" "$breaks" >&2
    exit 1
  fi
  echo "the Go API keeps all of ${release##*/}"
done
