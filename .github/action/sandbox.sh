#!/usr/bin/env bash
# Makes bubblewrap work on a runner that GitHub hosts. Any other machine is left as it is.
# It never fails: without a sandbox, Readback runs nothing and says why.
set -uo pipefail
# shellcheck source=.github/action/environment.sh
source .github/action/environment.sh

works() { bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null; }
install() { sudo -n env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq bubblewrap >/dev/null; }

if works || [[ ${RUNNER_ENVIRONMENT-} != github-hosted || ${RUNNER_OS-} != Linux ]]; then exit 0; fi

command -v bwrap >/dev/null || install || { sudo -n apt-get update -qq && install; }

# Ubuntu 24.04 lets a program use user namespaces only if its AppArmor profile says so. This lasts until the next boot.
works || sudo -n apparmor_parser --replace <<'PROFILE'
abi <abi/4.0>,
profile readback-bwrap /usr/bin/bwrap flags=(unconfined) {
  userns,
}
PROFILE

works || echo '::warning title=Readback::bubblewrap does not work on this runner.'
