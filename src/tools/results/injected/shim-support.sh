# Sourced by the shims, which set $hooks first.

# Takes $3 out of the variable named $1, a list separated by $2.
remove_part() {
  eval "padded=\$2\${$1-}\$2"
  case $padded in *"$2$3$2"*) ;; *) return 0 ;; esac
  padded=${padded%%"$2$3$2"*}$2${padded#*"$2$3$2"}
  padded=${padded#"$2"}
  padded=${padded%"$2"}
  if [ -n "$padded" ]; then export "$1=$padded"; else unset "$1"; fi
}

# Takes every runner's hook out of the environment, so that runners which the tests start do not report.
unhook() {
  while IFS= read -r hook_line; do
    hook_added=${hook_line#*=}
    hook_part=${hook_added#?}
    remove_part "${hook_line%%=*}" "${hook_added%"$hook_part"}" "$hook_part"
  done <"$hooks/added"
}

# Names this run's record file after the runner $1, and creates it.
start_recording() {
  records=$hooks/records/$1.$$
  : >>"$records"
}

# Runs a command with its stdout copied to the record file. The exit code goes on the last line and into $code.
record() {
  { "$@"; echo "$?" >"$hooks/exit.$$"; } | tee -a "$records" | show_output
  read -r code <"$hooks/exit.$$" || code=1
  printf '\nreadback-exit %s\n' "$code" >>"$records"
}

with_stderr() { "$@" 2>&1; }
show_output() { cat; }

# From here on, the program's name means the real program.
remove_part PATH : "$hooks/bin"
