import { posix } from 'node:path';
import type { Ecosystem } from './ecosystem.ts';
import { type Survey, stringsIn, valueAt } from './survey.ts';

const INSTALL = 'cargo fetch';

/** Cargo's own rule: the nearest manifest with a workspace table that does not exclude the crate. */
async function workspaceOf(survey: Survey, crate: string): Promise<string> {
  for (const folder of await survey.holding(crate, 'Cargo.toml')) {
    const workspace = valueAt(await survey.data(folder, 'Cargo.toml'), 'workspace');
    const excluded = stringsIn(valueAt(workspace, 'exclude')).map((path) => posix.join(folder, path, '/'));
    if (workspace && !excluded.some((path) => `${crate}/`.startsWith(path))) return folder;
  }
  return crate;
}

export const rust: Ecosystem = {
  owns: /\.rs$|(^|\/)Cargo\.(toml|lock)$/,
  install: async (survey, folder) => ((await survey.has(folder, 'Cargo.toml')) ? INSTALL : undefined),

  async suiteFor(survey, folder) {
    const [crate] = await survey.holding(folder, 'Cargo.toml');
    if (crate === undefined) return undefined;
    return { folder: await workspaceOf(survey, crate), command: 'cargo test --workspace', install: INSTALL };
  },
};
