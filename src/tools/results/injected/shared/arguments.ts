import { unhook } from './hook-files.ts';

const INFORMATIONAL = /^(-h|--help|--version|--init|--listTests|--showConfig|--clearCache|--list-\w+)$/;

export function has(args: string[], option: string): boolean {
  return args.some((arg) => arg === option || arg.startsWith(`${option}=`) || arg.startsWith(`${option}.`));
}

/** Stopping at the first failure would let an old failure hide a new one. */
export function withoutWatchOrBail(args: string[], shortOptions: string[]): string[] {
  const isBail = (arg = ''): boolean => arg === '--bail' || (arg === '-b' && shortOptions.includes(arg));
  return args.filter((arg, index) => {
    const isBailCount = /^\d+$/.test(arg) && isBail(args[index - 1]);
    return !isBailCount && !shortOptions.includes(arg) && !/^--(watch|watchAll|bail)(=|$)/.test(arg);
  });
}

export function withOptions(args: string[], options: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return [...args.slice(0, end), ...options, ...args.slice(end)];
}

/** Replaces this process's arguments, unless the call runs no tests. Then, or if `rewrite` gives nothing, it is false. */
export function rewriteArguments(hooks: string, rewrite: (args: string[]) => string[] | undefined): boolean {
  unhook(hooks);
  const given = process.argv.slice(2);
  const args = given.some((arg) => INFORMATIONAL.test(arg)) ? undefined : rewrite(given);
  if (args) process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);
  return args !== undefined;
}
