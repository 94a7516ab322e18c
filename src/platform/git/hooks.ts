import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { askGit, git } from './git.ts';

async function hooksFolder(root: string): Promise<string> {
  // The last value is Readback's own, which keeps hooks from running while it measures.
  const chosen = (await askGit(root, ['config', '--type=path', '--get-all', 'core.hooksPath']))?.split('\n').at(-2);
  return resolve(root, chosen ?? join(await git(root, ['rev-parse', '--git-common-dir']), 'hooks'));
}

/** Husky has a stub in `_` for every hook, which runs the file of that name one folder up if there is one. */
const ownFileIn = (folder: string, name: string): string =>
  join(basename(folder) === '_' ? dirname(folder) : folder, name);

/** Where a hook's own commands go, whether or not it exists. */
export const hookFileOf = async (root: string, name: string): Promise<string> =>
  ownFileIn(await hooksFolder(root), name);

/** The files of those of the named hooks that git would run. */
export async function installedHooks(root: string, names: readonly string[]): Promise<string[]> {
  const folder = await hooksFolder(root);
  return names.flatMap((name) => {
    const hook = join(folder, name);
    if (!existsSync(hook) || !(statSync(hook).mode & 0o111)) return [];
    const own = ownFileIn(folder, name);
    return existsSync(own) ? own : [];
  });
}

/** The exit code of `readback hook git` for a block. Node ends a program that cannot start with 1, and sh with 127. */
export const BLOCKED_PUSH = 10;
