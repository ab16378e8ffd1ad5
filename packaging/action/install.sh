#!/usr/bin/env bash
# Installs ARCHIVE, or else the release REF of REPOSITORY. Where there is neither, the output `source`
# is a hash of the Action's source, which the next steps build.
set -euo pipefail

folder=$RUNNER_TEMP/beamstep
mkdir -p "$folder/bin"
echo "$folder/bin" >>"$GITHUB_PATH"

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) file=beamstep-x86_64-unknown-linux-gnu.tar.gz ;;
  Windows-X64) file=beamstep-x86_64-pc-windows-gnu.zip ;;
  macOS-ARM64) file=beamstep-aarch64-apple-darwin.tar.gz ;;
  macOS-X64) file=beamstep-x86_64-apple-darwin.tar.gz ;;
  *) file= ;;
esac

if [[ -z $ARCHIVE && -n $file && $REF == v[0-9]* ]]; then
  url=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$file
  if curl --fail --silent --show-error --location --retry 3 --output "$folder/$file" "$url"; then
    ARCHIVE=$folder/$file
  else
    echo "::warning title=beamstep::The release $REF has no $file to be had, so beamstep is built from source."
  fi
fi

if [[ -z $ARCHIVE ]]; then
  cd "$GITHUB_ACTION_PATH"
  source=$(find Cargo.* build.rs roms src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
  echo "source=$source" >>"$GITHUB_OUTPUT"
elif [[ $ARCHIVE == *.zip ]]; then
  unzip -qoj "$ARCHIVE" "${file%.zip}/beamstep.exe" -d "$folder/bin"
else
  tar -xzf - -C "$folder/bin" --strip-components 1 "${file%.tar.gz}/beamstep" <"$ARCHIVE"
fi
