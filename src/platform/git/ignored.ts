import { git, splitRecords } from './git.ts';
import type { Repository } from './repository.ts';

/** What git ignores in the working tree, with a trailing `/` on folders. */
export async function ignoredPaths(repository: Repository): Promise<string[]> {
  if (!repository.hasWorkingTree) return [];
  const records = await git(repository.root, [
    'status',
    '--porcelain',
    '-z',
    '--ignored=matching',
    '--untracked-files=normal',
    '--no-renames',
  ]);
  const paths = splitRecords(records).flatMap((record) => {
    const path = record.slice(3);
    return record.startsWith('!!') || record.startsWith('??')
      ? (installedFolderOf(path) ?? (record.startsWith('!!') ? path : []))
      : [];
  });
  return [...new Set(paths)];
}

/** Installed packages and bytecode are never part of a change, even where nobody told git to ignore them. */
export function installedFolderOf(untracked: string): string | undefined {
  return /^(?:.*?\/)??(?:node_modules|__pycache__|\.venv)(?:\/|$)/.exec(untracked)?.[0];
}
