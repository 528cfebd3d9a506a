#!/usr/bin/env bash
# Usage: portable.sh TAGS GLIBC_PREFIX OUTPUT PACKAGE [BUILD_MODE LINKER_FLAGS]. Builds a program or
# a library with CUDA support, for any Linux on x86-64. The mode `test` builds the package's tests.
#
# A static program cannot load the driver. So it is linked against an old glibc, which every later
# one can stand in for, and needs no C++ library.
set -euo pipefail
tags=$1 root=$2/x86_64-conda-linux-gnu/sysroot out=$3 package=$4 mode=${5:-pie} linker_flags=${6:-}
readonly newest_glibc=GLIBC_2.17

fail() {
  echo "$out: $*" >&2
  exit 1
}

[[ $tags == *match3_cuda* && $(go env GOARCH) == amd64 ]] || fail "this needs linux/amd64, cgo and the CUDA headers"
# As part of the linker's name, these come before gorgonia.org/cu's -L for the system's libraries.
linker="g++ \"--sysroot=$root\" \"-B$root/usr/lib64\" \"-L$root/usr/lib64\" -static-libstdc++ -static-libgcc"
build=(build)
if [[ $mode == test ]]; then
  build=(test -c -vet=off)
  mode=pie
fi
# Only the linker is given the mode, for the reason that the Makefile gives at `library`.
go "${build[@]}" -buildmode pie -tags "$tags" -ldflags "-buildmode=$mode -s -extld '$linker' -extldflags '$linker_flags'" -o "$out" "$package"

needs=$(objdump -p "$out")
libraries=$(awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|pthread|resolv)|ld-linux-x86-64)\.so/ { print $2 }' <<<"$needs")
[[ -z $libraries ]] || fail "it needs $libraries, which another machine may lack"
glibc=$({ grep -o 'GLIBC_[0-9.]*' <<<"$needs" && echo "$newest_glibc"; } | sort -V | tail -1)
[[ $glibc == "$newest_glibc" ]] || fail "it needs $glibc, which another machine may lack"
