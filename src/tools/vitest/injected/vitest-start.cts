import fs = require('node:fs');
import path = require('node:path');
import rewrites = require('../../results/injected/shared/arguments.ts');
import hookFiles = require('../../results/injected/shared/hook-files.ts');
import record = require('../../results/injected/shared/record.ts');

const VALUE_OPTION = /^(-c|-r|--config|--root|--dir|--project|--reporter|--environment|--pool|--mode)$/;
const { has, withOptions, withoutWatchOrBail } = rewrites;

/** Before 0.31, Vitest refuses the option. */
function knowsBail(): boolean {
  const entry = process.argv[1] ?? '';
  const root = (fs.existsSync(entry) ? fs.realpathSync(entry) : entry).replace(/(dist\/)?[^/]+$/, '');
  return !/"version":\s*"0\.([12]?\d|30)\./.test(hookFiles.readHookFile(root, 'package.json') ?? '');
}

function rewrite(args: string[]): string[] | undefined {
  if (args.includes('-v') || /^(bench|list|init)$/.test(args[0] ?? '')) return undefined;
  const isValue = (list: string[], index: number): boolean => VALUE_OPTION.test(list[index - 1] ?? '');
  const isNarrowed = hookFiles.isNarrowed(__dirname);
  const rest = withoutWatchOrBail(args, ['-w', '--run']).filter(
    (arg) => !isNarrowed || !/^--(no-)?coverage(\.enabled)?(=|$)/.test(arg),
  );
  const commandAt = rest.findIndex(
    (arg, index) => /^(run|watch|dev|related|typecheck)$/.test(arg) && !isValue(rest, index),
  );
  const [named = 'run'] = commandAt < 0 ? [] : rest.splice(commandAt, 1);
  const command = /^(watch|dev)$/.test(named) ? 'run' : named;
  // File filters add up, so a focus beside the command's own filters would widen the run.
  const hasFilters = rest.some((arg, index) => !arg.startsWith('-') && !isValue(rest, index));
  const focus = hookFiles.focusedFiles(__dirname);
  const options = ['--run', `--reporter=${path.join(__dirname, 'vitest-reporter.mjs')}`];
  if (knowsBail()) options.push('--bail=0');
  if (!has(rest, '--reporter')) options.push('--reporter=default');
  if (isNarrowed && !has(rest, '--passWithNoTests')) options.push('--passWithNoTests');
  if (isNarrowed) options.push('--coverage.enabled=false');
  return [command, ...(focus && !hasFilters ? focus : []), ...withOptions(rest, options)];
}

if (rewrites.rewriteArguments(__dirname, rewrite)) record.startRecording(__dirname, 'vitest');
