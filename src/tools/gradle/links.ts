import type { Links } from '../detection/project-files.ts';

const OTHER_FOLDER = /(?:\bincludeBuild|\.projectDir\s*=)[^"'\n]*["'](?:\$\{?\w+\}?\/)?([^"']+)/g;

/** The projects of one build run together, so these are the builds and folders that its settings take in. */
export const links: Links = {
  manifests: /^settings\.gradle(\.kts)?$/,
  async usedBy(projectFiles, folder, name) {
    const text = (await projectFiles.text(folder, name)).replace(/^\s*\/\/.*/gm, '');
    const siblings = [...text.matchAll(/\bincludeFlat\b.*/g)].flatMap(([line]) => [...line.matchAll(/["'](.+?)["']/g)]);
    return [
      'buildSrc',
      ...[...text.matchAll(OTHER_FOLDER)].map(([, path = '']) => path),
      ...siblings.map(([, sibling]) => `../${sibling}`),
    ];
  },
};
