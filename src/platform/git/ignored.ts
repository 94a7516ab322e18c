import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Tree } from '../../core/tree.ts';
import { removeTree } from '../paths.ts';
import { temporaryFolder } from '../temporary.ts';
import { git, joinRecords, splitRecords, tryGit } from './git.ts';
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

/** Those of the paths that the `.gitignore` files of a tree do not cover, nor the person's own list for all projects. */
export async function notIgnoredBy(repository: Repository, tree: Tree, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const folder = temporaryFolder('ignore');
  try {
    for (const path of (await tree.paths()).filter((each) => basename(each) === '.gitignore')) {
      mkdirSync(join(folder, dirname(path)), { recursive: true });
      writeFileSync(join(folder, path), (await tree.read(path)) ?? '');
    }
    await git(repository.root, ['init', '--quiet', '--template=', folder]);
    const { stdout } = await tryGit(folder, ['check-ignore', '--no-index', '-z', '--stdin'], {
      input: joinRecords(paths),
    });
    const ignored = new Set(splitRecords(stdout.toString()));
    return paths.filter((path) => !ignored.has(path));
  } finally {
    removeTree(folder);
  }
}
