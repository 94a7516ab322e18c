import type { Tree } from '../../src/core/tree.ts';

export function treeOf(files: Record<string, string>): Tree {
  return {
    id: 'tree',
    read: async (path) => files[path],
    paths: async () => Object.keys(files),
    async list(folder) {
      const prefix = folder ? `${folder}/` : '';
      const below = Object.keys(files).filter((path) => path.startsWith(prefix));
      return [...new Set(below.map((path) => path.slice(prefix.length).replace(/\/.*/, '/')))];
    },
  };
}
