#!/usr/bin/env bash
# dist.sh TARGET...
# Builds an archive and a wheel for each target, in dist/.
set -euo pipefail
cd "$(dirname "$0")/.."

dist=$PWD/dist
tools=${CARGO_TARGET_DIR:-$PWD/target}/dist-tools
work=$(mktemp -d)
trap 'rm -rf "$work" NOTICES.txt' EXIT

rustup target add "$@"
python3 -m venv "$tools"
PATH=$(cd "$tools/bin" && pwd):$PATH
pip install --quiet --requirement packaging/requirements.txt
rm -rf "$dist"
mkdir "$dist"

for target in "$@"; do
  name=beamstep-$target
  options=(--release --target "$target" --out "$work/$target")
  if [[ $target == *-linux-gnu ]]; then
    # The audit fails if the program needs more than glibc 2.17 and its companions.
    options+=(--features late-linking --zig --compatibility manylinux2014 --auditwheel check)
    # The linker still reads this system's ALSA and udev, which want a newer glibc.
    options+=(-- -C 'link-arg=-Wl,--allow-shlib-undefined')
  fi
  packaging/notices.sh "$target" >NOTICES.txt
  maturin build "${options[@]}"

  mkdir "$work/$name"
  unzip -qj "$work/$target"/*.whl '*.data/scripts/*' -d "$work/$name"
  mv "$work/$target"/*.whl "$dist"
  cp -R README.md CHANGELOG.md LICENSE NOTICES.txt docs examples roms "$work/$name"
  case $target in
    *-windows-*) (cd "$work" && zip -qr "$dist/$name.zip" "$name") ;;
    *) tar -czf "$dist/$name.tar.gz" -C "$work" "$name" ;;
  esac
done
ls -l "$dist"
