import { lstatSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Stage } from '../../tools/results/runner.ts';
import { LONG_AGO } from './carry.ts';

/** A disk may be mounted so that it notes no reads. */
function notesReads(folder: string): boolean {
  const path = join(folder, 'read-trial');
  writeFileSync(path, '.');
  utimesSync(path, LONG_AGO, LONG_AGO);
  readFileSync(path);
  return statSync(path).atimeMs > LONG_AGO.getTime();
}

/** Those of the carried files that a command wrote anew, or provably never read. */
export function unreadFiles({ copy, scratch }: Stage, paths: readonly string[], started: number): string[] {
  const canTell = paths.length > 0 && notesReads(scratch);
  return paths.filter((path) => {
    const stats = lstatSync(join(copy, path), { throwIfNoEntry: false });
    if (stats?.mtimeMs !== LONG_AGO.getTime()) return stats !== undefined && stats.mtimeMs >= started;
    return canTell && stats.atimeMs <= stats.mtimeMs;
  });
}
