import { posix } from 'node:path';
import { folderOf, type Module, type Modules, valueAt } from '../detection/project-files.ts';
import { links } from './links.ts';

/** With these, a crate can run or take in code that it does not depend on. */
const REACHES_FURTHER = /\b(Command::(new|cargo_bin)|trybuild|escargot)\b|(#\[path\s*=|include\w*!\()\s*"\.\.\/\.\./;

export const modules: Modules = {
  command: /^cargo test(?=.* --(workspace|all)\b) [^;&|]*$/,
  code: /\.rs$/,
  async list(projectFiles) {
    const sources = (await projectFiles.paths()).filter((path) => path.endsWith('.rs'));
    const crates = (await projectFiles.manifests(/^Cargo\.toml$/))
      .map(folderOf)
      .map(async (folder): Promise<Module[]> => {
        if (!valueAt(await projectFiles.data(folder, 'Cargo.toml'), 'package')) return [];
        const used = await links.usedBy(projectFiles, folder, 'Cargo.toml');
        const own = sources.filter((path) => path.startsWith(folder && `${folder}/`));
        const texts = await Promise.all(own.map((path) => projectFiles.text(folderOf(path), posix.basename(path))));
        const opaque = texts.some((text) => REACHES_FURTHER.test(text)) ? 'code' : undefined;
        return [
          { folder, uses: used.map((path) => folderOf(posix.join(folder, path, 'file'))), hasTests: true, opaque },
        ];
      });
    return (await Promise.all(crates)).flat();
  },
};
