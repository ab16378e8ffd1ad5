#!/usr/bin/env bash
# Runs `beamstep test ARGUMENTS`. The output `results` is the folder of what it leaves.
set -euo pipefail

# It is outside the checkout, so nothing that a pull request put there is uploaded.
results=$(mktemp -d "$RUNNER_TEMP/beamstep-out.XXXXXX")
echo "results=$results" >>"$GITHUB_OUTPUT"

# xargs splits words as a shell would, and expands nothing. A file keeps its status, which a pipe would lose.
words=$RUNNER_TEMP/beamstep-arguments
xargs printf '%s\0' <<<"test $ARGUMENTS" >"$words"
command=()
while IFS= read -r -d '' word; do
  command+=("$word")
done <"$words"
beamstep "${command[@]}" --junit "$results/junit.xml" --out "$results"
