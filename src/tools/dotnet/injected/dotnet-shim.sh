#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"

[ "${1-}" = test ] || exec dotnet "$@"
unhook
shift

logger='--logger trx'
for argument; do
  case $argument in
    -t | --list-tests | -h | --help) exec dotnet test "$@" ;;
    trx | trx\;* | *[:=]trx | *[:=]trx\;*) logger= ;;
  esac
done

# Microsoft.Testing.Platform, which the nearest global.json may choose, refuses the option.
folder=$PWD
while [ -n "$folder" ] && [ ! -f "$folder/global.json" ]; do folder=${folder%/*}; done
if grep -q -s -i '"Microsoft\.Testing\.Platform"' "$folder/global.json"; then logger=; fi

# After the project, which has to come first, and before the settings that follow `--`.
for argument; do
  shift
  if [ "$argument" = -- ]; then set -- "$@" $logger; logger=; fi
  set -- "$@" "$argument"
done
start_recording dotnet
record with_stderr dotnet test "$@" $logger
exit "$code"
