import type { Tree } from '../../core/tree.ts';
import { loadAll } from '../list.ts';
import type { Environment } from '../results/programs.ts';
import type { Suite } from '../results/test-run.ts';
import { compareText } from '../results/tidy.ts';
import { dependentsOf } from './dependents.ts';
import { type Ecosystem, folderOf, foldersAbove, type Module, type Modules, ProjectFiles } from './project-files.ts';
import { taskSuiteFor } from './tasks.ts';
import { readWorkflows } from './workflow-steps.ts';

const loadEcosystems = (): Promise<Ecosystem[]> =>
  loadAll(({ load }) => load?.detection?.().then(({ ecosystem }) => ecosystem));

export interface DetectionInput {
  tree: Tree;
  /** The changed files. */
  paths: string[];
  /** Whether a root-relative path exists in the person's checkout. */
  onDisk: (path: string) => boolean;
  env: Environment;
  /** Whether each suite's install command will run first. */
  fresh?: boolean;
  /** Where the person's checkout is. */
  root?: string;
}

async function suitesFor(all: Ecosystem[], projectFiles: ProjectFiles, path: string): Promise<Suite[]> {
  const folder = folderOf(path);
  const owners = all.filter(({ owns }) => owns.test(path));
  for (const ecosystems of [owners, all]) {
    const found = await Promise.all(
      ecosystems.map((ecosystem) =>
        projectFiles.once(`suite ${all.indexOf(ecosystem)} ${folder}`, () => ecosystem.suiteFor(projectFiles, folder)),
      ),
    );
    const suites = found.filter((suite) => suite !== undefined);
    if (suites.length > 0) return suites;
  }
  const lastResort = await taskSuiteFor(projectFiles, folder);
  return lastResort ? [lastResort] : [];
}

/** The test commands that cover the changed files and the modules that depend on them, and the files that none covers. */
export async function detectSuites({
  tree,
  paths,
  onDisk,
  env,
  fresh,
  root,
}: DetectionInput): Promise<{ suites: Suite[]; uncovered: string[] }> {
  const projectFiles = new ProjectFiles(tree, { env, onDisk, fresh, root, readWorkflows });
  const ecosystems = await loadEcosystems();
  const suites = new Map<string, Suite>();
  const uncovered: string[] = [];
  for (const path of paths) {
    const covering = await suitesFor(ecosystems, projectFiles, path);
    if (covering.length === 0) uncovered.push(path);
    for (const suite of covering) suites.set(`${suite.folder}\0${suite.command}`, suite);
  }
  for (const manifest of await dependentsOf(projectFiles, paths)) {
    for (const suite of await suitesFor(ecosystems, projectFiles, manifest))
      suites.set(`${suite.folder}\0${suite.command}`, suite);
  }
  return {
    suites: [...suites].sort(([left], [right]) => compareText(left, right)).map(([, suite]) => suite),
    uncovered,
  };
}

/** Installs the dependencies of every project in one folder, for a test command that the settings give. */
export async function installCommand(tree: Tree, folder: string, env: Environment): Promise<string | undefined> {
  const projectFiles = new ProjectFiles(tree, { env, onDisk: () => false, fresh: true, readWorkflows });
  const commands = await Promise.all(
    (await loadEcosystems()).map((ecosystem) => ecosystem.install(projectFiles, folder)),
  );
  return commands.filter(Boolean).join(' && ') || undefined;
}

/** The modules that a suite's command tests, if it is a plain call of a tool that can leave some out. */
export async function modulesOf(
  tree: Tree,
  { command, folder }: Suite,
): Promise<(Modules & { modules: Module[] }) | undefined> {
  const call = command.replace(/^(\w+=\S* )*/, '');
  const tools = await loadAll(({ load }) => load?.modules?.());
  const tool = tools.find(({ modules }) => modules.command.test(call))?.modules;
  const projectFiles = new ProjectFiles(tree, { env: {}, onDisk: () => false, readWorkflows });
  const inSuite = (module: Module): Module => ({
    ...module,
    hasTests: module.hasTests && foldersAbove(module.folder).includes(folder),
  });
  const modules = (await tool?.list(projectFiles, folder))?.map(inSuite);
  return tool && modules?.length ? { ...tool, modules } : undefined;
}
