import { posix } from 'node:path';
import { entriesIn, type Links, pathBetween, valueAt } from '../detection/project-files.ts';
import { workspaceOf } from './detection.ts';

const TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies'];

export const links: Links = {
  manifests: /^Cargo\.toml$/,
  async usedBy(projectFiles, folder, name) {
    const manifest = await projectFiles.data(folder, name);
    const valuesOf = (key: string): unknown[] => entriesIn(valueAt(manifest, key)).map(([, value]) => value);
    const tables = [manifest, ...valuesOf('target')].flatMap((owner) => TABLES.map((table) => valueAt(owner, table)));
    const root = await workspaceOf(projectFiles, folder);
    const shared = valueAt(await projectFiles.data(root, name), 'workspace', 'dependencies');
    return [...tables, ...valuesOf('patch')].flatMap(entriesIn).flatMap(([crate, source]) => {
      const isShared = valueAt(source, 'workspace') === true;
      const path = valueAt(isShared ? valueAt(shared, crate) : source, 'path');
      return typeof path === 'string' ? posix.join(isShared ? pathBetween(folder, root) : '', path) : [];
    });
  },
};
