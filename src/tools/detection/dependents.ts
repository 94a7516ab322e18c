import { posix } from 'node:path';
import { roleOf } from '../file-roles.ts';
import { loadAll } from '../list.ts';
import { folderOf, foldersAbove, type Links, type ProjectFiles } from './project-files.ts';

const RUST_TEST = /#\[(cfg\(test\)|(\w+::)?test\b)/;

/** A helper module or a fuzzing crate has nothing to run, and a run without tests would count as no answer. */
async function holdsTests(projectFiles: ProjectFiles, folder: string): Promise<boolean> {
  const prefix = folder && `${folder}/`;
  const files = (await projectFiles.paths()).filter((path) => path.startsWith(prefix));
  if (files.some((path) => roleOf(path.slice(prefix.length)) === 'test')) return true;
  for (const path of files.filter((file) => file.endsWith('.rs')))
    if (RUST_TEST.test(await projectFiles.text(folderOf(path), posix.basename(path)))) return true;
  return false;
}

async function dependentsBy(links: Links, projectFiles: ProjectFiles, folders: string[]): Promise<string[]> {
  const manifests = await projectFiles.manifests(links.manifests);
  const modules = new Set(manifests.map(folderOf));
  const usersOf = new Map<string, string[]>();
  for (const manifest of manifests) {
    for (const path of await links.usedBy(projectFiles, folderOf(manifest), posix.basename(manifest))) {
      const used = folderOf(posix.join(folderOf(manifest), path, 'file'));
      if (used !== folderOf(manifest)) usersOf.set(used, [...(usersOf.get(used) ?? []), manifest]);
    }
  }
  // A module ends where one inside it begins.
  const reached = new Set(
    folders.flatMap((folder) => {
      const above = foldersAbove(folder);
      const nearest = above.findIndex((candidate) => modules.has(candidate));
      return nearest < 0 ? above : above.slice(0, nearest + 1);
    }),
  );
  const users = new Set<string>();
  for (const folder of reached) {
    for (const user of usersOf.get(folder) ?? []) {
      users.add(user);
      reached.add(folderOf(user));
    }
  }
  return [...users];
}

/** The manifests of the modules with tests that depend on the changed files, directly or through other modules. */
export async function dependentsOf(projectFiles: ProjectFiles, paths: string[]): Promise<string[]> {
  const folders = [...new Set(paths.map(folderOf))];
  const found: string[] = [];
  for (const { links } of await loadAll(({ load }) => load?.links?.())) {
    for (const manifest of await dependentsBy(links, projectFiles, folders))
      if (await holdsTests(projectFiles, folderOf(manifest))) found.push(manifest);
  }
  return found;
}
