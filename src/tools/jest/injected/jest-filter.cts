import hookFiles = require('../../results/injected/shared/hook-files.ts');

/** Jest 30 reads the list as paths and earlier versions as objects; each ignores the other form. */
function filter(paths: string[]): { filtered: (string | { test: string })[] } {
  return { filtered: paths.filter(hookFiles.wantedFiles(__dirname)).flatMap((test) => [test, { test }]) };
}

export = filter;
