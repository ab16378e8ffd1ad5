name: beamstep test
description: Installs beamstep and tests a ZX Spectrum or Amstrad CPC game, marking each failure on its line.

inputs:
  arguments:
    description: What follows `beamstep test`. Quotes group words, and nothing is expanded.
    default: ""
  cpc-firmware:
    description: Whether to fetch the CPC's firmware. A Spectrum game can do without.
    default: "true"
  artifact:
    description: The name of the artifact with the JUnit file and the failures' pictures. If empty, there is none.
    default: beamstep
  archive:
    description: A release archive on the runner, to install in place of the Action's own version.
    default: ""

outputs:
  junit:
    description: The path of the JUnit file.
    value: ${{ steps.test.outputs.results }}/junit.xml

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install.sh"
      env:
        ARCHIVE: ${{ inputs.archive }}
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}

    - id: cache
      if: steps.release.outputs.source != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/beamstep/bin
        key: beamstep-${{ runner.os }}-${{ runner.arch }}-${{ steps.release.outputs.source }}
    - if: steps.release.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --force --no-default-features --root "$RUNNER_TEMP/beamstep" --path .
    # Saved here, so that a run whose tests fail fills the cache too.
    - if: steps.release.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/beamstep/bin
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - if: inputs.cpc-firmware == 'true'
      shell: bash
      run: beamstep roms fetch

    - id: test
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/test.sh"
      env:
        ARGUMENTS: ${{ inputs.arguments }}

    - if: always() && inputs.artifact != '' && steps.test.outputs.results != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.test.outputs.results }}
