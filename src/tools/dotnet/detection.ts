import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { type Ecosystem, foldersAbove, type ProjectFiles } from '../detection/project-files.ts';
import type { Suite } from '../results/test-run.ts';

const PROJECT = /\.(cs|fs|vb)proj$/;
const SOLUTION = /\.slnx?$/;
/** The references may be in a Directory.Build.props, which leaves the name. */
const TEST_NAME = /(Tests?|Specs?)\.\w+proj$/;
const TEST_REFERENCE =
  /"(Microsoft\.NET\.Test\.Sdk|xunit(\.v3)?|NUnit|MSTest(\.\w+)?|TUnit)["/]|<IsTestProject>\s*true/i;

const read = (projectFiles: ProjectFiles, path: string): Promise<string> =>
  projectFiles.text(posix.dirname(path).replace(/^\.$/, ''), posix.basename(path));

async function testProjectsAmong(projectFiles: ProjectFiles, paths: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths.filter((each) => PROJECT.test(each)))
    if (TEST_NAME.test(path) || TEST_REFERENCE.test(await read(projectFiles, path))) found.push(path);
  return found;
}

/** Of the solutions in a folder or its `src`, the one with the most test projects, and then the fewest others. */
async function solutionIn(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  const found: { path: string; tests: number; size: number }[] = [];
  const inner = (await projectFiles.has(folder, 'src/')) ? [posix.join(folder, 'src')] : [];
  for (const parent of [folder, ...inner]) {
    for (const name of (await projectFiles.list(parent)).filter((each) => SOLUTION.test(each))) {
      const listed = [...(await projectFiles.text(parent, name)).matchAll(/"([^"]+proj)"/g)];
      const projects = listed.map(([, path = '']) => posix.join(parent, path.replaceAll('\\', '/')));
      const inside = projects.filter((path) => !path.startsWith('../'));
      const tests = (await testProjectsAmong(projectFiles, inside)).length;
      if (tests > 0) found.push({ path: posix.join(parent, name), tests, size: projects.length });
    }
  }
  return found.sort((left, right) => right.tests - left.tests || left.size - right.size)[0]?.path;
}

function suiteOf(folder: string, targets: string[]): Suite {
  const each = (verb: string): string =>
    targets.map((path) => `dotnet ${verb} ${shellQuote(posix.relative(folder, path))}`).join(' && ');
  return { folder, command: each('test'), install: each('restore') };
}

async function suiteFor(projectFiles: ProjectFiles, changed: string): Promise<Suite | undefined> {
  const folders = foldersAbove(changed);
  for (const folder of folders) {
    const solution = await projectFiles.once(`solution ${folder}`, () => solutionIn(projectFiles, folder));
    if (solution) return suiteOf(folder, [solution]);
  }
  // Searching for test projects takes time, so it is for code that belongs to a project.
  const names = await Promise.all(folders.map((folder) => projectFiles.list(folder)));
  if (!names.flat().some((name) => PROJECT.test(name))) return undefined;
  const tests = await projectFiles.once('dotnet tests', async () =>
    testProjectsAmong(projectFiles, await projectFiles.files('', /^[^.]/)),
  );
  return tests.length > 0 ? suiteOf('', tests) : undefined;
}

export const ecosystem: Ecosystem = {
  owns: /\.(cs|fs|vb|razor|cshtml|(cs|fs|vb)proj|slnx?|props|targets|runsettings)$/,
  install: async (projectFiles, folder) => (await suiteFor(projectFiles, folder))?.install,
  suiteFor,
};
