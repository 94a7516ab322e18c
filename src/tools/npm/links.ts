import {
  entriesIn,
  folderOf,
  type Links,
  type ProjectFiles,
  pathBetween,
  valueAt,
} from '../detection/project-files.ts';
import { workspaceOf } from './detection.ts';

const MANIFEST = /^package\.json$/;
const TABLES = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies', 'resolutions'];
const LOCAL = /^(?:file|link|portal):(.+)|^(?:workspace:)?(\.\.?(?:\/.*)?)$/;

/** The folders of a workspace's packages, by name. */
async function membersOf(projectFiles: ProjectFiles, root: string): Promise<Map<unknown, string>> {
  const members = new Map<unknown, string>();
  for (const folder of (await projectFiles.manifests(MANIFEST)).map(folderOf)) {
    if ((await workspaceOf(projectFiles, folder)) === root)
      members.set(valueAt(await projectFiles.data(folder, 'package.json'), 'name'), folder);
  }
  return members;
}

export const links: Links = {
  manifests: MANIFEST,
  async usedBy(projectFiles, folder, name) {
    const manifest = await projectFiles.data(folder, name);
    const root = await workspaceOf(projectFiles, folder);
    const members =
      root === undefined ? undefined : await projectFiles.once(`members ${root}`, () => membersOf(projectFiles, root));
    return TABLES.flatMap((table) => entriesIn(valueAt(manifest, table))).flatMap(([dependency, range]) => {
      const path = LOCAL.exec(String(range))?.slice(1).find(Boolean);
      const member = members?.get(/^workspace:(.+)@/.exec(String(range))?.[1] ?? dependency);
      return path ?? (member === undefined ? [] : pathBetween(folder, member));
    });
  },
};
