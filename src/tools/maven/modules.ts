import { posix } from 'node:path';
import { folderOf, type ProjectFiles } from '../detection/project-files.ts';

/** For each module's folder, that of the first pom which lists it. */
async function listedModules(projectFiles: ProjectFiles): Promise<Map<string, string>> {
  const listedBy = new Map<string, string>();
  for (const folder of (await projectFiles.manifests(/^pom\.xml$/)).map(folderOf)) {
    const text = (await projectFiles.text(folder, 'pom.xml')).replace(/<!--.*?-->/gs, '');
    for (const [, path = ''] of text.matchAll(/<(?:module|subproject)>\s*([^<]*?)\s*<\//g)) {
      const module = folderOf(posix.join(folder, path, path.endsWith('.xml') ? '' : 'pom.xml'));
      if (!listedBy.has(module)) listedBy.set(module, folder);
    }
  }
  return listedBy;
}

/** Where a folder is built together with the modules that depend on it. That pom may lie beside them. */
export async function buildOf(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  const outermost = (await projectFiles.holding(folder, 'pom.xml')).at(-1);
  if (outermost === undefined) return undefined;
  const listedBy = await projectFiles.once('maven modules', () => listedModules(projectFiles));
  const chain = new Set([outermost]);
  for (const module of chain) chain.add(listedBy.get(module) ?? module);
  return [...chain].at(-1);
}
