import { posix } from 'node:path';
import { JVM_CODE, jvmModule } from '../detection/jvm-modules.ts';
import { folderOf, type Modules, type ProjectFiles } from '../detection/project-files.ts';

const artifactsIn = (pom: string): string[] =>
  [...pom.matchAll(/<artifactId>\s*([^<\s]*)/g)].map(([, name = '']) => name);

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

/** A module uses each one whose artifact its pom names, which includes its parent. */
export const modules: Modules = {
  command: /^mvn(?!.* (-pl|--projects|-f|--file)\b) [^;&|]*$/,
  code: JVM_CODE,
  buildsWhatItTests: true,
  async list(projectFiles, root) {
    const listedBy = await listedModules(projectFiles);
    const folders = new Set([root]);
    for (const folder of folders) for (const [module, parent] of listedBy) if (parent === folder) folders.add(module);
    const poms = await Promise.all(
      [...folders].map(async (folder) => {
        const text = (await projectFiles.text(folder, 'pom.xml')).replace(/<!--.*?-->/gs, '');
        const inUse = text.replace(/<dependencyManagement>.*?<\/dependencyManagement>/gs, '');
        const own = inUse.replace(/<(parent|dependencies|build|profiles)>.*?<\/\1>/gs, '');
        return { folder, text, named: artifactsIn(inUse), artifact: artifactsIn(own)[0] ?? '${' };
      }),
    );
    // A name that is worked out can be any, and Maven refuses to leave out a module that no active profile lists.
    const isUnclear = ({ text, named, artifact }: (typeof poms)[number]): boolean =>
      [artifact, ...named].some((name) => name.includes('${')) || /<profiles>.*<modules>.*<\/profiles>/s.test(text);
    if (poms.some(isUnclear)) return [];
    return Promise.all(
      poms.map(({ folder, named }) => {
        const used = poms.filter((other) => other.folder !== folder && named.includes(other.artifact));
        return jvmModule(
          projectFiles,
          folder,
          used.map((other) => other.folder),
        );
      }),
    );
  },
};
