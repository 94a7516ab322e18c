import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export function readHookFile(hooks: string, name: string): string | undefined {
  const path = join(hooks, name);
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

export function hookLines(hooks: string, name: string): string[] {
  return readHookFile(hooks, name)?.split('\n').filter(Boolean) ?? [];
}

/** Whether only a part of the suite is to run, which no coverage threshold is meant for. */
export function isNarrowed(hooks: string): boolean {
  return ['focus', 'skip'].some((name) => existsSync(join(hooks, name)));
}

/** Gives a function that tells, by its absolute path, whether a test file is to run. */
export function wantedFiles(hooks: string): (file: string) => boolean {
  const [focus, skipped] = [focusedFiles(hooks), new Set(hookLines(hooks, 'skip'))];
  return (file) => focus?.includes(file) !== false && !skipped.has(file);
}

/** The absolute paths of the test files to run, or undefined for all. */
export function focusedFiles(hooks: string): string[] | undefined {
  return readHookFile(hooks, 'focus')?.split('\n').filter(Boolean);
}

/** Takes every runner's hook out of the environment, so that runners which the tests start do not report. */
export function unhook(hooks: string): void {
  for (const line of (readHookFile(hooks, 'added') ?? '').split('\n')) {
    const [, variable, separator, part] = line.match(/^(\w+)=(.)(.*)$/) ?? [];
    if (!variable || !separator || process.env[variable] === undefined) continue;
    const padded = `${separator}${process.env[variable]}${separator}`;
    const rest = padded.replace(`${separator}${part}${separator}`, separator);
    if (rest === separator) delete process.env[variable];
    else process.env[variable] = rest.slice(1, -1);
  }
}
