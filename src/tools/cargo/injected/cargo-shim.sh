#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"

subcommand=
previous=
for argument; do
  case $previous in --color | --config | -Z | -C) previous=; continue ;; esac
  previous=$argument
  case $argument in
    --no-run | --list | -h | --help) exec cargo "$@" ;;
    -* | +*) ;;
    *) subcommand=${subcommand:-$argument} ;;
  esac
done
case $subcommand in
  test | t) unhook ;;
  nextest) unhook; exec cargo "$@" ;;
  *) exec cargo "$@" ;;
esac

# Cargo's JSON messages say which crate each test program belongs to; its text does not.
format=--message-format=json-render-diagnostics
case " $* " in *" --message-format"*) format= ;; esac
options="--no-fail-fast $format"
# Crates are left out by name, which Cargo allows only beside --workspace.
case " $* " in *" --workspace "* | *" --all "*)
  [ -s "$hooks/cargo-skip" ] && options="$options $(cat "$hooks/cargo-skip")" ;;
esac
for argument; do
  shift
  case $argument in
    # Both quiet and verbose output leave out the names that results are read by.
    -q | --quiet | -v | -vv | --verbose | --no-fail-fast) ;;
    "$subcommand") set -- "$@" "$argument" $options; options= ;;
    *) set -- "$@" "$argument" ;;
  esac
done

if [ -n "$format" ] && echo x | grep -a --line-buffered x >/dev/null 2>&1; then
  show_output() { grep -a --line-buffered -v '^{"reason":"'; }
fi
export CARGO_TERM_QUIET=false CARGO_TERM_VERBOSE=false
start_recording cargo
printf 'readback-workspace %s\n' "$(cargo locate-project --workspace --message-format plain 2>/dev/null)" >>"$records"
record with_stderr cargo "$@"
exit "$code"
