#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"

if [ "$1" = -C ] && [ "$3" = test ]; then
  cd "$2" || exit
  shift 2
fi
[ "$1" = test ] || exec go "$@"
shift
if [ "$1" = -C ]; then
  cd "$2" || exit
  shift 2
fi
unhook
for argument; do
  case $argument in -c | -n | -h | -list | -list=*) exec go test "$@" ;; esac
done
start_recording go

# Events name packages by import path; these lines lead back to their folders.
printf 'readback-module command-line-arguments %s\n' "$(pwd -P)" >>"$records"
go list -m -f 'readback-module {{.Path}} {{.Dir}}' >>"$records" 2>/dev/null

previous=
for argument; do
  shift
  if [ "$argument" = ./... ] && [ "$previous" != -coverpkg ] && [ -s "$hooks/go-focus" ] &&
    go list -e -f '{{.Dir}}' ./... 2>/dev/null | grep -Fx -f "$hooks/go-focus" >"$hooks/packages.$$"; then
    while IFS= read -r package; do set -- "$@" "$package"; done <"$hooks/packages.$$"
  elif [ "$argument" != -failfast ]; then
    set -- "$@" "$argument"
  fi
  previous=$argument
done

record go test -json -count=1 "$@"
exit "$code"
