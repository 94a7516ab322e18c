import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, unlessUnwritable, writeJsonFile } from '../../platform/json-file.ts';

/** What the hook's fast path, which reads no YAML, knows of a worktree's settings. It only decides whether to look closer. */
export interface GuardHints {
  hasRedZones: boolean;
  /** A command that matches one of the project's patterns holds one of these. */
  words: string[];
}

const FRESH_MS = 10 * 60 * 1000;

const fileOf = (home: string, root: string): string =>
  join(home, 'guard', `${root.replace(/\W/g, '-').slice(-200)}.json`);

function stampOf(root: string): string {
  const file = statSync(join(root, 'readback.yaml'), { throwIfNoEntry: false });
  return file ? `${root} ${file.ctimeMs} ${file.size}` : '';
}

/** Undefined when the settings have to be read again. */
export function readHints(home: string, root: string): GuardHints | undefined {
  const stored = readJsonFile(fileOf(home, root), { version: 1, stamp: '', time: 0, hasRedZones: false, words: [] });
  const isOld = stored.time > 0 && Date.now() - stored.time > FRESH_MS;
  return stored.stamp === stampOf(root) && !isOld ? stored : undefined;
}

export function writeHints(home: string, root: string, hints: GuardHints): void {
  const stamp = stampOf(root);
  const isEmpty = stamp === '' && !hints.hasRedZones && hints.words.length === 0;
  const stored = { version: 1, stamp, time: isEmpty ? 0 : Date.now(), ...hints };
  unlessUnwritable(() => writeJsonFile(fileOf(home, root), stored));
}
