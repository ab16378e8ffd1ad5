#!/usr/bin/env bash
# Lints the code for Windows and macOS, the shell scripts and the workflows.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# Puts conda-forge's packages on the path, installed once in a folder of the name given first.
borrow() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}/beamstep
  local folder=$cache/$1
  shift
  if [[ ! -e $folder/.whole ]]; then
    if ! command -v micromamba >/dev/null; then
      echo "Install these, or else micromamba, which will fetch them: $*" >&2
      exit 2
    fi
    rm -rf "$folder"
    # All that they depend on is a C compiler and its libraries.
    micromamba create --quiet --yes --no-deps --root-prefix "$cache/micromamba" --prefix "$folder" \
      --override-channels --channel conda-forge "$@"
    touch "$folder/.whole"
  fi
  PATH=$folder/bin:$PATH
}

shellcheck .ci/run packaging/*.sh packaging/action/*.sh
command -v actionlint >/dev/null || borrow actionlint-1.7.12 actionlint=1.7.12
actionlint .github/workflows/*.yml
# shellcheck disable=SC2016 # The backquotes are Markdown's.
sed -n '/^name: test$/,/^```$/p' docs/testing.md | sed '$d' | actionlint -

if ! rustup target add "${targets[@]}"; then
  libraries=("${targets[@]}" x86_64-unknown-linux-gnu)
  libraries=("${libraries[@]/#/rust-std-}")
  borrow rust-1.96.0 rust=1.96.0 "${libraries[@]/%/=1.96.0}"
fi

# A check links nothing, so minifb's Objective-C, which needs Apple's SDK, is skipped.
CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true \
  cargo clippy --locked "${targets[@]/#/--target=}" --all-targets -- -D warnings
