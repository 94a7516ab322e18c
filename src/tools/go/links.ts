import type { Links } from '../detection/project-files.ts';

/** The folder of a `replace`, or of a `use` on its own line or in a block. */
const LOCAL_MODULE = /(?:=>|^\s*(?:use[\s(])?)\s*["`]?(\.\.?(?:\/[^\s"`)]*)?)(?=[\s"`)]|$)/gm;

export const links: Links = {
  manifests: /^go\.(mod|work)$/,
  async usedBy(projectFiles, folder, name) {
    const text = (await projectFiles.text(folder, name)).replace(/\/\/.*/g, '');
    return [...text.matchAll(LOCAL_MODULE)].map(([, path = '']) => path);
  },
};
