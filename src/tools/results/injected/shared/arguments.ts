import { join } from 'node:path';
import { focusedFiles, readHookFile } from './hook-files.ts';

/** Gives a runner's new arguments, or undefined when this call runs no tests. */
export type Rewrite = (args: string[], hooks: string) => string[] | undefined;

const INFORMATIONAL = /^(-h|--help|--version|--init|--listTests|--showConfig|--clearCache|--list-\w+)$/;
const VITEST_VALUE_OPTION = /^(-c|-r|--config|--root|--dir|--project|--reporter|--environment|--pool|--mode)$/;

function has(args: string[], option: string): boolean {
  return args.some((arg) => arg === option || arg.startsWith(`${option}=`) || arg.startsWith(`${option}.`));
}

/** Stopping at the first failure would let an old failure hide a new one. */
function withoutWatchOrBail(args: string[], shortOptions: string[]): string[] {
  const isBail = (arg = ''): boolean => arg === '--bail' || (arg === '-b' && shortOptions.includes(arg));
  return args.filter((arg, index) => {
    const isBailCount = /^\d+$/.test(arg) && isBail(args[index - 1]);
    return !isBailCount && !shortOptions.includes(arg) && !/^--(watch|watchAll|bail)(=|$)/.test(arg);
  });
}

function withOptions(args: string[], options: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.slice(0, end), ...options, ...args.slice(end)];
}

export const vitestArguments: Rewrite = (args, hooks) => {
  if (args.some((arg) => INFORMATIONAL.test(arg) || arg === '-v') || /^(bench|list|init)$/.test(args[0] ?? ''))
    return undefined;
  const isValue = (list: string[], index: number): boolean => VITEST_VALUE_OPTION.test(list[index - 1] ?? '');
  const rest = withoutWatchOrBail(args, ['-w', '--run']);
  const commandAt = rest.findIndex(
    (arg, index) => /^(run|watch|dev|related|typecheck)$/.test(arg) && !isValue(rest, index),
  );
  const [named = 'run'] = commandAt < 0 ? [] : rest.splice(commandAt, 1);
  const command = /^(watch|dev)$/.test(named) ? 'run' : named;
  // File filters add up, so a focus beside the command's own filters would widen the run.
  const hasFilters = rest.some((arg, index) => !arg.startsWith('-') && !isValue(rest, index));
  const focus = focusedFiles(hooks);
  const options = ['--run', '--bail=0', `--reporter=${join(hooks, 'vitest-reporter.mjs')}`];
  if (!has(rest, '--reporter')) options.push('--reporter=default');
  if (focus && !has(rest, '--passWithNoTests')) options.push('--passWithNoTests');
  return [command, ...(focus && !hasFilters ? focus : []), ...withOptions(rest, options)];
};

export const jestArguments: Rewrite = (args, hooks) => {
  if (args.some((arg) => INFORMATIONAL.test(arg) || arg === '-v')) return undefined;
  const options = ['--watchAll=false', '--bail=0', `--reporters=${join(hooks, 'jest-reporter.cjs')}`];
  if (!has(args, '--reporters')) options.push('--reporters=default');
  const cache = readHookFile(hooks, 'jest-cache');
  if (cache && !has(args, '--cacheDirectory')) options.push(`--cacheDirectory=${cache}`);
  if (cache && !has(args, '--watchman') && !has(args, '--no-watchman')) options.push('--no-watchman');
  if (focusedFiles(hooks) && !has(args, '--filter'))
    options.push(`--filter=${join(hooks, 'jest-filter.cjs')}`, '--passWithNoTests');
  return withOptions(withoutWatchOrBail(args, ['-b']), options);
};

export const mochaArguments: Rewrite = (args, hooks) => {
  if (args.some((arg) => INFORMATIONAL.test(arg) || arg === '-V') || args[0] === 'init') return undefined;
  return withOptions(withoutWatchOrBail(args, ['-w', '-b']), ['--require', join(hooks, 'mocha-listener.cjs')]);
};

/** A recursive pnpm stops at the first package that fails. Any other call would exit with 0 under `--no-bail`. */
export function pnpmArguments(args: string[]): string[] {
  const scriptAt = args.findIndex(
    (arg, index) => /^test(:|$)/.test(arg) && !/^(-F|--filter)$/.test(args[index - 1] ?? ''),
  );
  const options = args.slice(0, Math.max(scriptAt, 0));
  const isRecursive = options.some((arg) => /^(-r|--recursive|-F|--filter(=.*)?)$/.test(arg));
  if (!isRecursive || options.some((arg) => /^(exec|dlx)$/.test(arg))) return args;
  return ['--no-bail', ...options.filter((arg) => !/^--(no-)?bail$/.test(arg)), ...args.slice(scriptAt)];
}
