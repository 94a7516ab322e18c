import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';

const LIFETIME_MS = 7 * 24 * 3600 * 1000;
const MOST_KEPT = 100;
const MOST_MARKED = 60;
const MARKED = /\b(FAIL(ED|URE)?|Failure|Error|ERROR|not ok)\b|[✗✘✖×]/;

/** Stores a command's whole output, which is masked already, and gives its path. */
export function keepLog(repositoryState: string, output: string): string {
  const folder = join(repositoryState, 'logs');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const newestFirst = readdirSync(folder)
    .map((name) => ({ name, time: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.time - left.time);
  for (const [index, { name, time }] of newestFirst.entries())
    if (index + 1 >= MOST_KEPT || Date.now() - time > LIFETIME_MS) rmSync(join(folder, name), { force: true });
  const path = join(folder, `${fingerprint(output).slice(0, 12)}.log`);
  writeFileSync(path, output);
  return path;
}

/** The lines in which any runner is likely to name what failed, each with the one after it. */
export function markedLines(output: string): string[] {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  const isMarked = (index: number): boolean => MARKED.test(lines[index] ?? '');
  return lines.filter((_, index) => isMarked(index) || isMarked(index - 1)).slice(0, MOST_MARKED);
}
