import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { worktreeFolders } from '../git/state.ts';
import { Masker } from './masker.ts';

const LEVELS = 2;
const MOST_FOLDERS = 300;

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((each) => each.isDirectory() && !each.name.startsWith('.') && each.name !== 'node_modules')
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

function withSubfolders(root: string): string[] {
  const levels = [[root]];
  while (levels.length <= LEVELS) levels.push((levels.at(-1) ?? []).flatMap(foldersIn).slice(0, MOST_FOLDERS));
  return levels.flat();
}

/** For what the journal shows, which may come from any worktree, and from a package with a `.env` of its own. */
export async function maskerForShowing(root: string | undefined): Promise<Masker> {
  const folders = root ? [...new Set([root, ...(await worktreeFolders(root))])].flatMap(withSubfolders) : ['.'];
  return new Masker(process.env, ...folders);
}
