#!/usr/bin/env bash
# Usage: pack.sh TAGS GLIBC_PREFIX LIBRARY_FLAGS PYTHON OUT_DIR. Makes the folder for `make gpu-check`:
# run.sh, and an archive of all that it runs.
set -euo pipefail
tags=$1 glibc=$2 library_flags=$3 python=$4 out=$5
readonly limit_mib=35
# A machine with PyTorch may lack these. They are pure Python, so they suit its version.
readonly python_packages=(gymnasium cloudpickle farama_notifications pytest _pytest py.py pluggy iniconfig packaging pygments)

fail() {
  echo "gpu-check: $*" >&2
  exit 1
}

files=$(mktemp -d)
trap 'rm -rf "$files"' EXIT
mkdir -p "$files/python/tests"
cp -r python/match3 "$files/python"
cp python/tests/{conftest,with_torch}.py "$files/python/tests"
site=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
for package in "${python_packages[@]}"; do
  cp -r "$site/$package" "$files/python"
done
cp models/afterstate.safetensors "$files"
echo "Built from $(git describe --always --dirty 2>/dev/null || echo "a tree without git") with $(go env GOVERSION)" >"$files/version.txt"

# All three are position-independent, so they share their compiled packages.
tools/release/portable.sh "$tags" "$glibc" "$files/match3" ./cmd/match3
tools/release/portable.sh "$tags" "$glibc" "$files/instructions.test" ./internal/check/standin test
rm -f "$files/python/match3/libmatch3.so"
tools/release/portable.sh "$tags" "$glibc" "$files/python/match3/libmatch3.so" ./cmd/libmatch3 c-shared "$library_flags"
"$files/match3" eval --agent random --games 1 --device cpu >/dev/null 2>&1 || fail "the packed match3 does not run"

rm -rf "$out"
mkdir -p "$out"
install "$(dirname "$0")/run.sh" "$out"
# With a dictionary this long, the kernels that the programs share are stored once.
tar -c -C "$files" --exclude __pycache__ --exclude '*.png' . | xz --threads 1 --lzma2=preset=1,dict=128MiB >"$out/files.tar.xz"

size=$(du -sm --apparent-size "$out" | cut -f1)
((size < limit_mib)) || fail "the folder has $size MiB, and must have under $limit_mib"
echo "$out has $size MiB; copy it to a machine with an NVIDIA card, and start run.sh there"
