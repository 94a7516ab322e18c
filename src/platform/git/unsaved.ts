import { join, resolve } from 'node:path';
import { statsOf } from '../disk.ts';
import { askGit, git, splitRecords } from './git.ts';

/** A file or folder whose content no commit holds. */
export interface Unsaved {
  /** Absolute. */
  path: string;
  kind: 'edited' | 'conflicted' | 'submodule' | 'untracked' | 'ignored';
  /** The id of the content in the index, where that is new. */
  staged?: string;
  /** The file differs from the index. */
  isUnstaged?: boolean;
}

const FIELDS_BEFORE_PATH: Record<string, number> = { 1: 8, 2: 9, u: 10, '?': 1, '!': 1 };

async function status(root: string, cwd: string, args: string[]): Promise<Unsaved[]> {
  const records = splitRecords(
    await git(cwd, ['-c', 'status.relativePaths=false', 'status', '--porcelain=v2', '-z', '--renames', ...args]),
  );
  const found: Unsaved[] = [];
  for (let at = 0; at < records.length; at++) {
    const fields = (records[at] ?? '').split(' ');
    const [type = '', states = '', submodule = '', , , , inHead, inIndex = ''] = fields;
    const path = resolve(root, fields.slice(FIELDS_BEFORE_PATH[type]).join(' '));
    // A rename is followed by the old name.
    if (type === '2') at++;
    if (type === '?' || type === '!') found.push({ path, kind: type === '?' ? 'untracked' : 'ignored' });
    else if (type === 'u') found.push({ path, kind: 'conflicted', isUnstaged: true });
    else if (submodule.startsWith('S')) found.push({ path, kind: 'submodule' });
    else if (type !== '#') {
      const staged = inIndex !== inHead && /[^0]/.test(inIndex) ? inIndex : undefined;
      const isUnstaged = /^.[MTAR]/.test(states);
      if (staged || isUnstaged) found.push({ path, kind: 'edited', staged, isUnstaged });
    }
  }
  return found;
}

/** Edits to tracked files. A deleted or merely renamed file has none, since git still holds its content. */
export async function editsIn(root: string, cwd: string = root, pathspecs: string[] = []): Promise<Unsaved[]> {
  const edits = await status(root, cwd, ['--untracked-files=no', '--ignore-submodules', '--', ...pathspecs]);
  return edits.filter(({ kind }) => kind !== 'submodule');
}

/** Edits, and what is untracked or ignored. A folder stands for all that is in it. */
export function unsavedIn(root: string): Promise<Unsaved[]> {
  return status(root, root, ['--untracked-files=normal', '--ignored=matching', '--ignore-submodules=none']);
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** What `git clean` would remove. */
export async function cleanedBy(cwd: string, options: string[], pathspecs: string[]): Promise<string[]> {
  const listing = await git(cwd, ['-c', 'core.quotePath=false', 'clean', '--dry-run', ...options, '--', ...pathspecs]);
  return [...listing.matchAll(/^Would remove (?:"(.*)"|(.*))$/gm)].map(([, quoted, plain = '']) =>
    resolve(cwd, quoted?.replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter) ?? plain),
  );
}

export interface Stash {
  id: string;
  name: string;
  subject: string;
}

export async function stashesIn(root: string): Promise<Stash[]> {
  const listing = await askGit(root, ['stash', 'list', '--no-show-signature', '--format=%H%x00%gs']);
  return (listing?.split('\n') ?? []).map((line, at) => {
    const [id = '', subject = ''] = line.split('\0');
    return { id, name: `stash@{${at}}`, subject };
  });
}

/** The files of a stash, untracked ones included, whose content the working tree does not have. */
export async function onlyInStash(root: string, { id }: Stash): Promise<string[]> {
  const changed = splitRecords(await git(root, ['diff-tree', '-r', '-z', '--diff-filter=d', `${id}^1`, id]));
  const untracked = splitRecords((await askGit(root, ['ls-tree', '-r', '-z', `${id}^3`])) ?? '');
  const held = [
    ...changed.flatMap((record, at) => (at % 2 ? [] : { path: changed[at + 1] ?? '', blob: record.split(' ')[3] })),
    ...untracked.map((record) => ({ path: record.slice(record.indexOf('\t') + 1), blob: record.split(/\s/)[2] })),
  ];
  const present = held.filter(({ path }) => !path.includes('\n') && statsOf(join(root, path))?.isFile());
  const input = present.map(({ path }) => `./${path}\n`).join('');
  const blobs = (await git(root, ['hash-object', '--stdin-paths'], { input })).split('\n');
  const same = new Set(present.filter(({ blob }, at) => blob === blobs[at]));
  return held.filter((file) => !same.has(file)).map(({ path }) => path);
}
