#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"

for argument; do
  case $argument in
    # These do not configure a build.
    --build | --install | --open | --workflow | --find-package | --version | --help* | -E | -P) exec cmake "$@" ;;
  esac
done
exec cmake -C "$hooks/fetched.cmake" "$@"
