#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"
unhook

for argument; do
  case $argument in
    # These run no test, take the rest of the line for themselves, or write the one report that there can be.
    -N | --show-only* | --version | --help* | --print-labels | --list-presets | -S | --script | --build-and-test | --output-junit | --)
      exec ctest "$@" ;;
  esac
done
# CTest has the report from version 3.21.
ctest --help | grep -q -e --output-junit || exec ctest "$@"

for argument; do
  shift
  [ "$argument" = --stop-on-failure ] || set -- "$@" "$argument"
done
start_recording ctest
# The output names the cases inside each test, and CTest would keep one kilobyte of it.
exec ctest "$@" --output-junit "$records" --test-output-size-passed 2000000 --test-output-size-failed 2000000
