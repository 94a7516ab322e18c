import { join } from 'node:path';
import { worktreeFolders } from '../git/state.ts';
import { foldersIn } from '../paths.ts';
import { Masker } from './masker.ts';

const LEVELS = 2;
const MOST_FOLDERS = 300;

const subfoldersOf = (folder: string): string[] =>
  foldersIn(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .map((name) => join(folder, name));

function withSubfolders(root: string): string[] {
  const levels = [[root]];
  while (levels.length <= LEVELS) levels.push((levels.at(-1) ?? []).flatMap(subfoldersOf).slice(0, MOST_FOLDERS));
  return levels.flat();
}

/** For what the journal shows, which may come from any worktree, and from a package with a `.env` of its own. */
export async function maskerForShowing(root: string | undefined): Promise<Masker> {
  const folders = root ? [...new Set([root, ...(await worktreeFolders(root))])].flatMap(withSubfolders) : ['.'];
  return new Masker(process.env, ...folders);
}
