# A tag such as v0.1.0 builds the release files, tries them on each system, and publishes them.
name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version in Cargo.toml
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup update stable && rustup default stable
      - if: runner.os == 'Linux'
        run: make dist
      - if: runner.os == 'macOS'
        run: packaging/dist.sh aarch64-apple-darwin x86_64-apple-darwin
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ runner.os }}
          path: dist

  try:
    needs: build
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, archive: beamstep-x86_64-unknown-linux-gnu.tar.gz }
          - { os: windows-latest, archive: beamstep-x86_64-pc-windows-gnu.zip }
          - { os: macos-latest, archive: beamstep-aarch64-apple-darwin.tar.gz }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: dist-*, merge-multiple: true, path: dist }
      - uses: actions/setup-python@v5
        with: { python-version: "3.x" }
      - run: pip install --no-index --find-links dist beamstep && beamstep test examples/fourspriter
      - uses: ./
        with:
          archive: dist/${{ matrix.archive }}
          arguments: examples
          artifact: tried-${{ runner.os }}

  publish:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: dist-*, merge-multiple: true }
      - run: sha256sum beamstep-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes beamstep-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
