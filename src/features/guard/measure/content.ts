import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fingerprint } from '../../../core/fingerprint.ts';
import type { State } from '../../../core/target.ts';
import { STATE_LIMITS, stateOfPath } from '../../../platform/disk.ts';
import { askGit, splitRecords } from '../../../platform/git/git.ts';

const NOT_SOURCE = /(^|\/)(node_modules|target|\.venv|\.git|\.gradle)(\/|$)/;

/** One state for several, of which none may be missing. */
export function jointState(...states: State[]): State {
  return states.includes(null) ? null : fingerprint(...states);
}

/** A folder's files as they are on disk, without what git ignores. Git's index stands in for the unchanged ones. */
export async function stateOfSources(folder: string): Promise<State> {
  const [index = '', changed = ''] = await Promise.all([
    askGit(folder, ['ls-files', '--stage', '-z']),
    askGit(folder, ['ls-files', '--modified', '--others', '--exclude-standard', '-z']),
  ]);
  const paths = (index ? splitRecords(changed) : readdirSync(folder).sort()).filter((path) => !NOT_SOURCE.test(path));
  if (paths.length > STATE_LIMITS.entries) return null;
  const states: State[] = [];
  for (const path of paths) states.push(path, await stateOfPath(join(folder, path)));
  return jointState(index, ...states);
}
