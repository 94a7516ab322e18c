import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { askGit, git } from './git.ts';

/** The files of those of the named hooks that git would run. */
export async function installedHooks(root: string, names: readonly string[]): Promise<string[]> {
  // The last value is Readback's own, which keeps hooks from running while it measures.
  const chosen = (await askGit(root, ['config', '--type=path', '--get-all', 'core.hooksPath']))?.split('\n').at(-2);
  const folder = resolve(root, chosen ?? join(await git(root, ['rev-parse', '--git-common-dir']), 'hooks'));
  return names.flatMap((name) => {
    const hook = join(folder, name);
    if (!existsSync(hook) || !(statSync(hook).mode & 0o111)) return [];
    // Husky has a stub in `_` for every hook, which runs the file of that name one folder up if there is one.
    const own = basename(folder) === '_' ? join(dirname(folder), name) : hook;
    return existsSync(own) ? own : [];
  });
}
