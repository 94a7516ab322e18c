import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { askGit } from './git.ts';
import { movesOf } from './refs.ts';
import type { Repository } from './repository.ts';

export interface HeadMove {
  /** Absent for the first entry of a new worktree or repository. */
  from?: string;
  to: string;
  /** It recorded work done here. Any other move (a pull, a switch, a reset) brought work from elsewhere. */
  isCommit: boolean;
  /** A rebase made this commit anew, from work done here or earlier. */
  isReplay: boolean;
}

const MOST_MOVES = 1000;

/** How this worktree's HEAD has moved since a time, oldest first. */
export async function headMovesSince({ root, gitFolder }: Repository, time: number): Promise<HeadMove[]> {
  // Saves a process where git keeps its logs as files.
  if ((statSync(join(gitFolder, 'logs', 'HEAD'), { throwIfNoEntry: false })?.mtimeMs ?? time) < time) return [];
  const entries = await movesOf(root, 'HEAD', MOST_MOVES);
  const recent = entries.filter(({ seconds }) => seconds >= Math.floor(time / 1000));
  const isWhole = recent.length > 0 && recent.length === entries.length;
  const oldest = isWhole
    ? await askGit(root, ['rev-parse', '--verify', '--quiet', `HEAD@{${entries.length}}`])
    : undefined;
  return recent
    .map(({ id: to, action }, at) => ({
      from: entries[at + 1]?.id ?? oldest,
      to,
      isCommit: /^commit(?! \(merge\))/.test(action),
      isReplay: /\((pick|continue|squash|fixup|reword)\)/.test(action),
    }))
    .reverse();
}

const MOST_REFS = 30;

/** The latest branch tips and the merge in progress, other than those that hold a commit of `moves`. */
export async function commitsFromElsewhere({ root }: Repository, moves: readonly HeadMove[]): Promise<string[]> {
  const withoutOwn = moves.flatMap(({ to, isCommit, isReplay }) => (isCommit || isReplay ? `--no-contains=${to}` : []));
  const listings = await Promise.all([
    askGit(root, [
      'for-each-ref',
      '--sort=-committerdate',
      `--count=${MOST_REFS}`,
      '--format=%(objectname)',
      ...withoutOwn,
      'refs/heads',
      'refs/remotes',
    ]),
    askGit(root, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD']),
  ]);
  return listings.flatMap((listing) => listing?.split('\n') ?? []);
}

/** The trees of the latest stashes. */
export async function listStashes({ root, commonFolder }: Repository): Promise<string[]> {
  if (!['logs/refs/stash', 'reftable'].some((name) => existsSync(join(commonFolder, name)))) return [];
  return (await askGit(root, ['stash', 'list', `--max-count=${MOST_REFS}`, '--format=%T']))?.split('\n') ?? [];
}

/** The top of the worktree that holds a path, which need not exist. No process is started for it. */
export function worktreeAround(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return realpathSync(path);
  return dirname(path) === path ? undefined : worktreeAround(dirname(path));
}
