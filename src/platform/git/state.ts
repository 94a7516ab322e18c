import { askGit, splitRecords, tryGit } from './git.ts';

/** Paths from the top of the working tree that differ from HEAD, untracked ones included. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const { stdout } = await tryGit(root, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
  return splitRecords(stdout.toString()).map((record) => record.slice(3));
}

/** Of the newest commit on any branch or in any worktree, in milliseconds. */
export async function newestCommitTime(root: string): Promise<number | undefined> {
  const seconds = await askGit(root, [
    'log',
    '-1',
    '--exclude=refs/stash',
    '--all',
    '--no-show-signature',
    '--format=%ct',
  ]);
  return seconds === undefined ? undefined : Number(seconds) * 1000;
}

/** Whether any object's id starts with all of `hash`. */
export async function knowsObject(folder: string, hash: string): Promise<boolean> {
  const ids = await askGit(folder, ['rev-parse', `--disambiguate=${hash}`]);
  return ids?.split('\n').some((id) => id.startsWith(hash)) ?? false;
}

export function headOf(root: string): Promise<string | undefined> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
}

/** A remote-tracking ref, or one that holds the given commit. The network is not asked. */
export function remoteRef(root: string, holding?: string): Promise<string | undefined> {
  const filter = holding ? ['--contains', holding] : [];
  return askGit(root, ['for-each-ref', '--count=1', '--format=%(refname:short)', ...filter, 'refs/remotes']);
}

export async function worktreeFolders(root: string): Promise<string[]> {
  const list = (await askGit(root, ['worktree', 'list', '--porcelain'])) ?? '';
  return list.split('\n').flatMap((line) => (line.startsWith('worktree ') ? line.slice('worktree '.length) : []));
}

/** Tracked, untracked or ignored, and with the tracked ones that are gone. */
export async function everyFile(root: string): Promise<string[]> {
  return splitRecords((await askGit(root, ['ls-files', '-z', '--cached', '--others', '--exclude=node_modules'])) ?? '');
}

/** The files that are deleted or untracked since HEAD, and those that the latest commits deleted. */
export async function deletedLately(root: string): Promise<string[]> {
  const deleted = ['-z', '--name-only', '--no-renames', '--diff-filter=D'];
  const listings = await Promise.all([
    askGit(root, ['diff', ...deleted, 'HEAD', '--']),
    askGit(root, ['log', '--since=1.day', '--max-count=50', '--no-show-signature', '--format=', ...deleted]),
  ]);
  return listings.flatMap((listing) => splitRecords(listing ?? ''));
}
