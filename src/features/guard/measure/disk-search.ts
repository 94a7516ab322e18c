import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import picomatch from 'picomatch';
import { ReadbackError } from '../../../core/errors.ts';
import { STATE_LIMITS, statsOf } from '../../../platform/disk.ts';
import { namesIn } from '../../../services/sandbox/ignored-files.ts';

type Filter = (folder: string) => boolean;

/** What is in a folder, shallow entries first, until the limit on entries is passed. Links are not followed. */
export function entriesUnder(folder: string, isEntered: Filter): string[] {
  const [entries, folders] = [[] as string[], statsOf(folder)?.isDirectory() ? [folder] : []];
  for (const parent of folders)
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      const path = join(parent, entry.name);
      if (entries.push(path) > STATE_LIMITS.entries) return entries;
      if (entry.isDirectory() && isEntered(path)) folders.push(path);
    }
  return entries;
}

export function allEntriesUnder(folder: string, isEntered: Filter): string[] {
  const entries = entriesUnder(folder, isEntered);
  if (entries.length <= STATE_LIMITS.entries) return entries;
  throw new ReadbackError(`${folder} holds more than ${STATE_LIMITS.entries} entries.`);
}

/** The paths that a shell's glob matches. `**` crosses folders, as it does in zsh. */
export function globMatches(pattern: string, cwd: string): string[] {
  let paths = [pattern.startsWith('/') ? '/' : cwd];
  const isEntered: Filter = (folder) => !/^\.|^node_modules$/.test(basename(folder));
  for (const segment of pattern.split('/').filter(Boolean)) {
    if (segment === '**') paths = paths.flatMap((path) => [path, ...allEntriesUnder(path, isEntered)]);
    else if (/[*?[(]/.test(segment.replace(/\\./g, ''))) {
      const isMatch = picomatch(segment, { nobrace: true, nonegate: true, posix: true });
      paths = paths.flatMap((path) => namesIn(path).flatMap((name) => (isMatch(name) ? join(path, name) : [])));
    } else paths = paths.map((path) => join(path, segment.replace(/\\(.)/g, '$1')));
  }
  return [...new Set(paths)].filter((path) => existsSync(pattern.endsWith('/') ? `${path}/` : path));
}

const FIND_VALUED =
  /^-(i?(name|path|wholename|regex|lname)|regextype|x?type|(max|min)depth|[acmB](time|min)|[ac]?newer\w{0,2}|size|perm|user|group|[ug]id|links|inum|samefile|fstype)$/;
const FIND_PLAIN =
  /^([()!,]|-([HLPEadox]|and|or|not|prune|depth|empty|true|false|xdev|mount|follow|daystart|readable|writable|executable|nouser|nogroup|quit))$/;

/** What `find` would print or delete. Only tests that are known to be harmless reach it: with any other, there is no answer. */
export function foundBy(args: readonly string[], cwd: string): string[] | undefined {
  const safe: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (FIND_VALUED.test(word)) safe.push(word, args[++at] ?? '');
    else if (/^-print0?$/.test(word)) safe.push(args.includes('-delete') ? '-true' : '-print0');
    else if (word === '-delete') safe.push('-depth', '-print0');
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      // Its outcome is not known, so it lets everything through.
      while (at < args.length && args[at] !== ';' && args[at] !== '+') at++;
      safe.push('-true');
    } else if (FIND_PLAIN.test(word) || !word.startsWith('-')) safe.push(word);
    else return undefined;
  }
  if (!existsSync(cwd)) return [];
  const limits = { timeout: STATE_LIMITS.seconds * 1000, maxBuffer: 32 * 1024 * 1024 };
  const { stdout, error } = spawnSync('find', safe, { cwd, encoding: 'utf8', ...limits });
  if (error) return undefined;
  return stdout.split(safe.includes('-print0') ? '\0' : '\n').flatMap((path) => (path ? resolve(cwd, path) : []));
}
