#!/bin/sh
hooks=${0%/bin/*}
. "$hooks/shim-support.sh"
unhook

[ -e "$hooks/maven-offline" ] && set -- --offline "$@"
runs_tests=
for argument; do
  case $argument in
    test | package | verify | install | integration-test | surefire:test) runs_tests=${runs_tests:-yes} ;;
    -DskipTests | -DskipTests=true | -Dmaven.test.skip | -Dmaven.test.skip=true) runs_tests=no ;;
  esac
done
[ "$runs_tests" = yes ] || exec mvn "$@"

[ -s "$hooks/maven-skip" ] && set -- --projects "$(cat "$hooks/maven-skip")" "$@"

# --fail-at-end alone skips the modules that depend on one with a failing test.
start_recording maven
record with_stderr mvn --batch-mode --fail-at-end -Dmaven.test.failure.ignore=true "$@"

# Gives back the exit code that ignoring the failures took away.
if [ "$code" = 0 ] && grep -a -q -E '^\[ERROR\] .*(There (are|were) test failures|There was a timeout|Tests run:.*Skipped: [0-9]+$)|The forked VM terminated' "$records"; then
  exit 1
fi
exit "$code"
