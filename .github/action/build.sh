#!/usr/bin/env bash
# Builds the commit of Readback that the workflow pinned, in the folder where the runner put it.
set -euo pipefail
# shellcheck source=.github/action/environment.sh
source .github/action/environment.sh

fail() {
  echo "::error title=Readback::$1"
  exit 2
}

if in_workspace "$PWD" || in_workspace "$(pwd -P)"; then
  fail 'This copy of Readback lies in the workspace, where the pull request can edit it. Write "uses: OWNER/readback@COMMIT".'
fi
node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor < 2012 ? 1 : 0)' ||
  fail 'Readback needs Node 20.12 or later. Put actions/setup-node before it.'

for name in $(compgen -e); do
  if [[ $name == [nN][pP][mM]_* || $name == ESBUILD_* ]] && in_workspace "${!name}"; then unset "$name"; fi
done
npm ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund --loglevel=error
node scripts/build.mjs

{
  echo "node=$(node -p process.execPath)"
  echo "state=$(mktemp -d "$RUNNER_TEMP/readback.XXXXXX")"
} >>"$GITHUB_OUTPUT"
