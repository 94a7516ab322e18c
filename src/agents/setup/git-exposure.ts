import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { git, tryGit } from '../../platform/git/git.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { isInside } from '../../platform/paths.ts';
import { type FileEdit, lineEndOf, readText, realPlaceOf } from './text-file.ts';

const REMARK = "# Holds Readback's hooks, with this machine's paths.";

/** By whichever repository holds the file, which for a linked dotfile is another one. */
export async function isTracked(file: string): Promise<boolean> {
  const place = realPlaceOf(file);
  if (!existsSync(place)) return false;
  return (await tryGit(dirname(place), ['ls-files', '--error-unmatch', '--', `:(literal)${basename(place)}`])).ok;
}

export function mainWorktreeOf(root: string): string {
  const link = join(root, '.git');
  const isLinked = statSync(link, { throwIfNoEntry: false })?.isFile();
  const main = isLinked ? /^gitdir: (.+)\/\.git\/worktrees\/[^/]+$/m.exec(readText(link) ?? '')?.[1] : undefined;
  return main ? realPlaceOf(resolve(root, main)) : root;
}

function namesIn({ root }: Repository, files: string[]): string[] {
  return files.map(realPlaceOf).flatMap((place) => (isInside(place, root) ? relative(root, place) : []));
}

function exclusionOf(name: string, lineEnd: string): string {
  return `${REMARK}${lineEnd}/${name.replace(/[\\*?[ ]/g, '\\$&')}${lineEnd}`;
}

function editExclusions({ commonFolder }: Repository, edit: (text: string) => string): FileEdit | undefined {
  const path = join(commonFolder, 'info', 'exclude');
  const before = readText(path);
  const after = edit(before ?? '');
  return after === (before ?? '') ? undefined : { path, before, after };
}

/** Keeps untracked files out of commits, through the list that is not itself committed. */
export async function exclude(repository: Repository, files: string[]): Promise<FileEdit | undefined> {
  const exposed: string[] = [];
  for (const name of namesIn(repository, files))
    if (!(await tryGit(repository.root, ['check-ignore', '--quiet', '--', name])).ok) exposed.push(name);
  return editExclusions(repository, (text) => {
    const lineEnd = lineEndOf(text);
    const added = exposed.map((name) => exclusionOf(name, lineEnd)).filter((lines) => !text.includes(lines));
    return [text, added.length > 0 && /[^\n]$/.test(text) ? lineEnd : '', ...added].join('');
  });
}

/** All worktrees share the list, so a line stays while another of them has that file. */
export async function stopExcluding(repository: Repository, files: string[]): Promise<FileEdit | undefined> {
  const listing = await git(repository.root, ['worktree', 'list', '--porcelain']);
  const others = listing
    .split('\n')
    .flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])
    .filter((folder) => realPlaceOf(folder) !== repository.root);
  const unused = namesIn(repository, files).filter((name) => !others.some((folder) => existsSync(join(folder, name))));
  return editExclusions(repository, (text) =>
    unused.reduce((rest, name) => rest.replace(exclusionOf(name, lineEndOf(text)), ''), text),
  );
}
