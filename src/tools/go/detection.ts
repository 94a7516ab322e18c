import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import type { Ecosystem, ProjectFiles } from '../detection/project-files.ts';

const INSTALL = 'go mod download';

/** The modules that a go.work uses, relative to it. */
async function workspaceModules(projectFiles: ProjectFiles, folder: string): Promise<string[]> {
  const text = (await projectFiles.text(folder, 'go.work')).replace(/\/\/.*/g, '');
  return [...text.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.+))/gm)]
    .flatMap(([, block, single]) => (block ?? single ?? '').split('\n'))
    .map((line) => line.trim().replace(/^["`]|["`]$/g, ''))
    .filter(Boolean)
    .map((path) => posix.normalize(path).replace(/\/$/, ''))
    .filter((path) => !/^(\.\.|\/)/.test(path));
}

export const ecosystem: Ecosystem = {
  owns: /\.go$|(^|\/)go\.(mod|sum|work|work\.sum)$/,
  install: async (projectFiles, folder) =>
    (await projectFiles.has(folder, 'go.mod', 'go.work')) ? INSTALL : undefined,

  async suiteFor(projectFiles, folder) {
    const [module] = await projectFiles.holding(folder, 'go.mod');
    const [workspace] = await projectFiles.holding(folder, 'go.work');
    if (workspace !== undefined) {
      const modules = await workspaceModules(projectFiles, workspace);
      const isUsed = module === undefined || modules.includes(posix.relative(`/${workspace}`, `/${module}`) || '.');
      // `./...` stops at the edge of a module, so each one is named.
      const patterns = modules.map((path) => shellQuote(path === '.' ? './...' : `./${path}/...`));
      if (isUsed && modules.length > 0)
        return { folder: workspace, command: `go test ${patterns.join(' ')}`, install: INSTALL };
    }
    if (module === undefined) return undefined;
    // Go refuses to work in a module that the go.work above it leaves out.
    const prefix = workspace === undefined ? '' : 'GOWORK=off ';
    return { folder: module, command: `${prefix}go test ./...`, install: `${prefix}${INSTALL}` };
  },
};
