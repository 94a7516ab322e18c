import { posix } from 'node:path';
import { JVM_CODE, jvmModule } from '../detection/jvm-modules.ts';
import { folderOf, foldersAbove, type Modules } from '../detection/project-files.ts';

const plain = (text: string): string => text.replace(/[-_]/g, '').toLowerCase();

/** A project needs no script of its own, if one above it sets it up. */
function includedBy(settings: string, text: string): string[] {
  const lists = text.match(/^\s*include\b[\s(]*(["'][\w:.-]+["'][\s,]*)+/gm) ?? [];
  const names = lists.flatMap((list) => list.match(/(?<=["'])[\w:.-]+(?=["'])/g) ?? []);
  return names.map((name) => posix.join(folderOf(settings), ...name.split(':')));
}

/** Build scripts are programs, so a project is taken to use each one whose name it, or a script above it, mentions. */
export const modules: Modules = {
  command: /^(\.\/gradlew|gradle) [^;&|]*$/,
  code: JVM_CODE,
  async list(projectFiles) {
    const scripts = new Map<string, string>();
    for (const path of (await projectFiles.paths()).filter((each) => /\.gradle(\.kts)?$/.test(each)))
      scripts.set(path, await projectFiles.text(folderOf(path), posix.basename(path)));
    const isSettings = (path: string): boolean => posix.basename(path).startsWith('settings.');
    // Projects that are moved or renamed, and plugins that are built here, hide who uses whom.
    const isOwnPlugin = (path: string): boolean => /(^|\/)buildSrc\//.test(path);
    if ([...scripts].some(([path, text]) => isOwnPlugin(path) || /includeBuild|projectDir\s*=|\)\.name\s*=/.test(text)))
      return [];
    const withScript = [...scripts.keys()].filter((path) => /(^|\/)build\.gradle/.test(path)).map(folderOf);
    const included = [...scripts].flatMap(([path, text]) => (isSettings(path) ? includedBy(path, text) : []));
    const folders = [...new Set([...withScript, ...included])];
    const projects = folders.map((folder) => {
      const applies = (path: string): boolean =>
        !isSettings(path) && (foldersAbove(folder).includes(folderOf(path)) || !folders.includes(folderOf(path)));
      const text = plain([...scripts].flatMap(([path, script]) => (applies(path) ? script : [])).join('\n'));
      const uses = folders.filter((other) => other !== folder && text.includes(plain(posix.basename(other))));
      return jvmModule(projectFiles, folder, uses);
    });
    return Promise.all(projects);
  },
};
