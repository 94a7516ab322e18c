import { constants, copyFileSync, existsSync, mkdirSync, rmSync, type Stats, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { limits } from '../../core/limits.ts';
import { statsOf } from '../../platform/disk.ts';
import { installedFolderOf } from '../../platform/git/ignored.ts';
import type { Snapshot } from '../../platform/git/snapshot.ts';
import { unlessUnwritable } from '../../platform/json-file.ts';
import { isDatabase, isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { KeptFile } from '../../services/conversations/conversation.ts';
import { isCache, namesIn } from '../../services/sandbox/ignored-files.ts';

const KEPT_MS = 14 * 24 * 3600 * 1000;
const MOST_IGNORED = 200;
const LONGEST_PATH = 150;

/** Outside the repository, where neither `git gc` nor a push reaches. */
export const keptFolder = (stateFolder: string): string => join(stateFolder, 'kept', 'v1');

/** Tells a person which file it is, and when that was saved. */
function nameOfCopy(root: string, path: string, { mtime, ctimeMs, size }: Stats): string {
  const saved = mtime.toISOString().slice(0, 19).replaceAll(':', '');
  const tail = Buffer.from(path.replaceAll('/', '+')).subarray(-LONGEST_PATH).toString();
  return `${saved}-${fingerprint(root, path, ctimeMs, size).slice(0, 6)}-${tail}`;
}

/** What was needed least lately goes first. */
function prune(folder: string): void {
  const entries = namesIn(folder).map((name) => ({ path: join(folder, name), stats: statsOf(join(folder, name)) }));
  let bytes = 0;
  for (const { path, stats } of entries.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))) {
    bytes += stats?.size ?? 0;
    if (bytes > limits.keptBytes || Date.now() - (stats?.mtimeMs ?? 0) > KEPT_MS)
      rmSync(path, { recursive: true, force: true });
  }
}

/** Credentials and databases among the ignored files, down to two folders deep. */
function preciousIgnored(root: string, ignored: readonly string[]): string[] {
  const isEntered = (path: string): boolean =>
    !installedFolderOf(`${path}/`) && !isCache(join(root, path)) && statsOf(join(root, path))?.isDirectory() === true;
  const inside = (path: string): string[] =>
    isEntered(path) ? namesIn(join(root, path)).map((name) => `${path}/${name}`) : [];
  const isPrecious = (path: string): boolean => isSensitiveFile(path) || isDatabase(path);
  const top = ignored.map((path) => path.replace(/\/$/, ''));
  const folders = top.filter((path, at) => ignored[at]?.endsWith('/') && !/^\..*cache/.test(basename(path)));
  const second = folders.slice(0, MOST_IGNORED).flatMap(inside);
  return [...top, ...second, ...second.slice(0, MOST_IGNORED).flatMap(inside)]
    .filter(isPrecious)
    .slice(0, MOST_IGNORED);
}

/** Copies what a worktree holds beyond `HEAD`, since no guard sees into a script, an interpreter or an MCP tool. */
export function keepWork(root: string, stateFolder: string, { unsaved, ignored }: Snapshot): KeptFile[] {
  const [folder, now] = [keptFolder(stateFolder), new Date()];
  const watched = preciousIgnored(root, ignored).map((path) => ({ path, committed: undefined, isIgnored: true }));
  const files = [...unsaved.map((file) => ({ ...file, isIgnored: false })), ...watched]
    .flatMap((file) => {
      const stats = statsOf(join(root, file.path));
      return stats?.isFile() && stats.size > 0 ? { ...file, stats } : [];
    })
    // Where not all fit, edits come before new files, and small ones before large.
    .sort((a, b) => Number(!a.committed) - Number(!b.committed) || a.stats.size - b.stats.size);
  let room = limits.keptBytes / 4;
  const kept = files.slice(0, limits.keptFiles).map(({ path, committed, isIgnored, stats }): KeptFile => {
    const file = { path, committed, born: stats.birthtimeMs, changed: stats.ctimeMs };
    if (isIgnored || isSensitiveFile(path) || stats.size > room) return file;
    room -= stats.size;
    const copy = nameOfCopy(root, path, stats);
    unlessUnwritable(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!existsSync(join(folder, copy)))
        copyFileSync(join(root, path), join(folder, copy), constants.COPYFILE_FICLONE);
      utimesSync(join(folder, copy), now, now);
    });
    return { ...file, copy };
  });
  prune(folder);
  return kept;
}
