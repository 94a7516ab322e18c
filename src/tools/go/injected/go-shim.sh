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

# Prints the folders of the packages to test, and fails when the run is not narrowed.
wanted_packages() {
  [ -s "$hooks/go-focus" ] || [ -s "$hooks/skip" ] || return 1
  go list -e $build_tags -f '{{.Dir}}' ./... >"$hooks/all.$$" 2>/dev/null
  if [ -s "$hooks/go-focus" ]; then
    grep -Fx -f "$hooks/go-focus" "$hooks/all.$$"
  else
    # Go takes no empty list, so one package runs at least.
    grep -Fxv -f "$hooks/skip" "$hooks/all.$$" || grep -m 1 . "$hooks/all.$$"
  fi
}

build_tags=
previous=
for argument; do
  case $previous in -tags | --tags) build_tags=-tags=$(echo "$argument" | tr ' ' ,) ;; esac
  case $argument in -tags=* | --tags=*) build_tags=$(echo "$argument" | tr ' ' ,) ;; esac
  previous=$argument
done

previous=
for argument; do
  shift
  if [ "$argument" = ./... ] && [ "$previous" != -coverpkg ] && wanted_packages >"$hooks/packages.$$"; then
    while IFS= read -r package; do set -- "$@" "$package"; done <"$hooks/packages.$$"
  elif [ "$argument" != -failfast ]; then
    set -- "$@" "$argument"
  fi
  previous=$argument
done

record go test -json -count=1 "$@"
exit "$code"
