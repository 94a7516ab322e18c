import { posix } from 'node:path';
import type { Ecosystem } from '../detection/project-files.ts';
import { type ProjectFiles, stringsIn, valueAt } from '../detection/project-files.ts';

const INSTALL = 'cargo fetch';

/** Cargo's own rule: the nearest manifest with a workspace table that does not exclude the crate. */
export async function workspaceOf(projectFiles: ProjectFiles, crate: string): Promise<string> {
  for (const folder of await projectFiles.holding(crate, 'Cargo.toml')) {
    const workspace = valueAt(await projectFiles.data(folder, 'Cargo.toml'), 'workspace');
    const excluded = stringsIn(valueAt(workspace, 'exclude')).map((path) => posix.join(folder, path, '/'));
    if (workspace && !excluded.some((path) => `${crate}/`.startsWith(path))) return folder;
  }
  return crate;
}

export const ecosystem: Ecosystem = {
  owns: /\.rs$|(^|\/)Cargo\.(toml|lock)$/,
  install: async (projectFiles, folder) => ((await projectFiles.has(folder, 'Cargo.toml')) ? INSTALL : undefined),

  async suiteFor(projectFiles, folder) {
    const [crate] = await projectFiles.holding(folder, 'Cargo.toml');
    if (crate === undefined) return undefined;
    return { folder: await workspaceOf(projectFiles, crate), command: 'cargo test --workspace', install: INSTALL };
  },
};
