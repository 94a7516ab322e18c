import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import { folderOf, type Module, type Modules } from '../detection/project-files.ts';

/** With these, a package can run or read code that it does not import. */
const REACHES_FURTHER =
  /"(os\/exec|plugin|go\/(parser|build)|[^"\n]*\/(go\/packages|testscript|gexec|icmd))"|StartProcess\(|go:linkname/;

/** Go's packages. Any quoted import path counts, whatever build tags say. */
export const modules: Modules = {
  command: /^go test [^;&|]*$/,
  code: /\.go$/,
  async list(projectFiles) {
    const roots: [name: string, folder: string][] = [];
    for (const folder of (await projectFiles.manifests(/^go\.mod$/)).map(folderOf)) {
      const text = await projectFiles.text(folder, 'go.mod');
      roots.push([/^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '', folder]);
    }
    const importsIn = (text: string): string[] =>
      [...text.matchAll(/["`]([\w.~/-]+)["`]/g)].flatMap(([, path = '']) =>
        roots
          .filter(([name]) => `${path}/`.startsWith(`${name}/`))
          .map(([name, folder]) => folderOf(posix.join(folder, `.${path.slice(name.length)}`, 'file'))),
      );
    const paths = (await projectFiles.paths()).filter((path) => /\.go$/.test(path) && !/(^|\/)vendor\//.test(path));
    const packages = [...groupBy(paths, folderOf)].map(async ([folder, files]): Promise<Module> => {
      const textOf = async (isTest: boolean): Promise<string> => {
        const own = files.filter((path) => path.endsWith('_test.go') === isTest);
        return (await Promise.all(own.map((path) => projectFiles.text(folder, posix.basename(path))))).join('\n');
      };
      const [code, tests] = await Promise.all([textOf(false), textOf(true)]);
      const opaque = REACHES_FURTHER.test(code) ? 'code' : REACHES_FURTHER.test(tests) ? 'tests' : undefined;
      return { folder, uses: importsIn(code), testsUse: importsIn(tests), hasTests: tests !== '', opaque };
    });
    return Promise.all(packages);
  },
};
