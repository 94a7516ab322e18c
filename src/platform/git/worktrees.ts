import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeTree } from '../paths.ts';
import { git, splitRecords, tryGit } from './git.ts';

const ADD_TRIES = 4;

/** A worktree at `base` whose files are those of `from`. Whatever was in the folder is replaced. */
export async function addWorktree(root: string, folder: string, base: string, from: string): Promise<void> {
  const args = ['worktree', 'add', '--force', '--force', '--detach', '--no-checkout', folder, base];
  for (let tries = 1; ; tries++) {
    removeTree(folder);
    // Git reads the other worktrees' records, and fails on one that is being written.
    if (tries === ADD_TRIES) await git(root, args);
    if (tries === ADD_TRIES || (await tryGit(root, args)).ok) break;
    await sleep(50 * tries);
  }
  await git(folder, ['read-tree', '--reset', '-u', from]);
}

export async function removeWorktree(root: string, folder: string): Promise<void> {
  if (existsSync(folder)) removeTree(folder);
  await tryGit(root, ['worktree', 'remove', '--force', '--force', folder]);
}

/** The working tree in which a branch is checked out. */
export async function checkoutOf(root: string, branch: string): Promise<string | undefined> {
  const folder = await git(root, ['for-each-ref', '--format=%(worktreepath)', `refs/heads/${branch}`]);
  return folder !== '' && existsSync(folder) ? folder : undefined;
}

/** What differs from HEAD, as far as a quick look shows. Empty if git cannot tell. */
export async function touchedPaths(folder: string): Promise<string[]> {
  const { stdout } = await tryGit(folder, ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames']);
  return splitRecords(stdout.toString()).map((record) => record.slice(3));
}
