#!/usr/bin/env bash
# Usage: archive.sh BUILT_DIR OUT_DIR, from the repository's root. Packs what `make dist` has built.
set -euo pipefail
built=$1 out=$2

read -r _ version _ < <("$built/match3" --version)
name=match3-$version-$(go env GOOS)-$(go env GOARCH)
mkdir -p "$out"
stage=$(mktemp -d "$out/.stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT

top=$stage/$name
mkdir -p "$top"/{bin,lib,include,completions,levels,models,examples,slurm}
cp "$built/match3" "$top/bin"
cp "$built/libmatch3.so" "$top/lib"
cp cmd/libmatch3/match3.h "$top/include"
cp levels/*.toml "$top/levels"
cp models/*.safetensors "$top/models"
cp python/examples/*.py "$top/examples"
cp slurm/*.sbatch "$top/slurm"
cp -R README.md CHANGELOG.md LICENSE build/NOTICES docs "$top"
"$built/match3" completion bash >"$top/completions/match3.bash"
"$built/match3" completion zsh >"$top/completions/_match3"
"$built/match3" completion fish >"$top/completions/match3.fish"

tar --create --gzip --file "$stage/archive" --directory "$stage" --sort=name --owner=0 --group=0 --numeric-owner "$name"
mv "$stage/archive" "$out/$name.tar.gz"
echo "wrote $out/$name.tar.gz"
