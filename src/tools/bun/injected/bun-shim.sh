#!/bin/sh
hooks=${0%/bin/*}
hooked_path=$PATH
. "$hooks/shim-support.sh"

subcommand=
for argument; do
  case $argument in
    -h | --help | -F* | --filter* | --workspaces) subcommand=other ;;
    -*) ;;
    *) subcommand=${subcommand:-$argument} ;;
  esac
done
if [ "$subcommand" != test ]; then
  # A script that this call starts may itself call `bun test`.
  real=$(command -v bun)
  PATH=$hooked_path
  exec "$real" "$@"
fi
unhook

previous=
for argument; do
  shift
  case $previous/$argument in
    --bail/[0-9] | --bail/[0-9][0-9]) ;;
    *)
      case $argument in
        --bail | --bail=* | --watch | --dots | --reporter=dots | --only-failures) ;;
        *) set -- "$@" "$argument" ;;
      esac
      ;;
  esac
  previous=$argument
done

start_recording bun
printf 'readback-folder %s\n' "$(pwd -P)" >>"$records"
record with_stderr bun "$@"
exit "$code"
