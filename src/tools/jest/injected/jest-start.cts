import path = require('node:path');
import rewrites = require('../../results/injected/shared/arguments.ts');
import hookFiles = require('../../results/injected/shared/hook-files.ts');
import record = require('../../results/injected/shared/record.ts');

const { has, withOptions, withoutWatchOrBail } = rewrites;

function rewrite(args: string[]): string[] | undefined {
  if (args.includes('-v')) return undefined;
  const options = ['--watchAll=false', '--bail=0', `--reporters=${path.join(__dirname, 'jest-reporter.cjs')}`];
  if (!has(args, '--reporters')) options.push('--reporters=default');
  const cache = hookFiles.readHookFile(__dirname, 'jest-cache');
  if (cache && !has(args, '--cacheDirectory')) options.push(`--cacheDirectory=${cache}`);
  if (cache && !has(args, '--watchman') && !has(args, '--no-watchman')) options.push('--no-watchman');
  const rest = withoutWatchOrBail(args, ['-b']);
  if (!hookFiles.isNarrowed(__dirname) || has(args, '--filter')) return withOptions(rest, options);
  options.push(`--filter=${path.join(__dirname, 'jest-filter.cjs')}`, '--passWithNoTests', '--coverage=false');
  return withOptions(
    rest.filter((arg) => !/^--(coverage|collect-?coverage)(=|$)/i.test(arg)),
    options,
  );
}

if (rewrites.rewriteArguments(__dirname, rewrite)) record.startRecording(__dirname, 'jest');
