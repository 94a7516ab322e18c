# shellcheck shell=bash
# Sourced by the Action's steps. A workflow's variables may point into the workspace, which the pull request controls.

in_workspace() {
  [[ $1/ == "$GITHUB_WORKSPACE"/* || $1/ -ef $GITHUB_WORKSPACE ]]
}

without_workspace() {
  local entries entry kept=
  IFS=: read -ra entries <<<"$1"
  for entry in "${entries[@]}"; do
    if [[ $entry == /* ]] && ! in_workspace "$entry"; then kept+=${kept:+:}$entry; fi
  done
  printf %s "$kept"
}

# The job's token under any name, the runner's own, and the files through which a step steers later ones.
drop_credentials() {
  local name
  for name in $(compgen -e); do
    case $name in
      GITHUB_TOKEN | GH_TOKEN | GH_ENTERPRISE_TOKEN | GITHUB_ENTERPRISE_TOKEN | ACTIONS_* | INPUT_*) unset "$name" ;;
      GITHUB_ENV | GITHUB_PATH | GITHUB_OUTPUT | GITHUB_STATE | GITHUB_STEP_SUMMARY | GITHUB_EVENT_PATH) unset "$name" ;;
      *) if [[ ${!name} =~ (gh[pousr]|github_pat)_[A-Za-z0-9_.-]{30} ]]; then unset "$name"; fi ;;
    esac
  done
}

PATH=$(without_workspace "$PATH")
unset NODE_OPTIONS NODE_PATH
