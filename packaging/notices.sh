#!/usr/bin/env bash
# notices.sh TARGET
# Prints the terms of all that is built into the program for a target, besides our own code.
set -euo pipefail
cd "$(dirname "$0")/.."

heading() {
  printf '\n\n======== %s\n\n' "$1"
}

echo "beamstep's own terms are in LICENSE. These are the terms of what is built into it."
heading "The ZX Spectrum's ROMs"
sed -n '/^Amstrad have/,$p' roms/README.md

heading "Rust's standard library"
sed -E 's/<[^>]*>//g; /^[[:space:]]*$/d' "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html"

if [[ $1 == *-windows-gnu ]]; then
  heading "MinGW-w64's runtime"
  cat /usr/share/doc/mingw-w64-common/copyright
fi

linked=$(cargo tree --locked --all-features --target "$1" --edges normal,no-proc-macro --prefix none)
cargo metadata --locked --all-features --format-version 1 --filter-platform "$1" |
  jq --raw-output --arg linked "$linked" '
    ($linked | split("\n") | map(split(" ")[:2])) as $linked
    | .packages[] | select(.source and ([.name, "v" + .version] | IN($linked[])))
    | [.manifest_path, "\(.name) \(.version): \(.license)", .repository // "its crate", (.authors | join(", "))]
    | @tsv' |
  while IFS=$'\t' read -r manifest title source authors; do
    heading "$title"
    printf 'Source, unchanged: %s\nAuthors: %s\n\n' "$source" "${authors:-see the source}"
    find "${manifest%/*}" -maxdepth 2 -type f \
      \( -ipath '*/licen[cs]e*' -o -iname 'copy[ir]*' -o -iname 'notice*' \) ! -name '*.rs' -exec cat {} +
  done
