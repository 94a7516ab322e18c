import { posix } from 'node:path';
import { type ChangedFile, pathsOf } from '../../core/change.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { GitTree } from '../../platform/git/tree.ts';
import { modulesOf } from '../../tools/detection/detect.ts';
import { folderOf, foldersAbove, type Module } from '../../tools/detection/project-files.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { ChangeReader } from '../change-reader.ts';
import { everything, type Selection } from './by-reach.ts';
import { isInert } from './touches.ts';

export interface ModuleSelection extends Selection {
  /** Every module with tests, as a unit. */
  modules: string[];
}

const unitOfModule = ({ folder }: Module): string => folder || '.';

/** Adds the modules that `next` leads to, and those that they lead to. */
function closure(start: Iterable<Module>, next: (module: Module) => Module[]): Set<Module> {
  const found = new Set(start);
  for (const module of found) for (const other of next(module)) found.add(other);
  return found;
}

/** Goes by what the manifests and imports of a compiled language say. Undefined for any other suite. */
export async function selectByModules(
  reader: ChangeReader,
  suite: Suite,
  tree: GitTree,
  files: readonly ChangedFile[],
): Promise<ModuleSelection | undefined> {
  const found = await modulesOf(tree, suite);
  if (!found) return undefined;
  const { modules, code, buildsWhatItTests } = found;
  const tested = modules.filter(({ hasTests }) => hasTests);
  const all = tested.map(unitOfModule);
  const byFolder = new Map(modules.map((module) => [module.folder, module]));
  const ownerOf = (path: string): Module | undefined =>
    foldersAbove(folderOf(path))
      .map((folder) => byFolder.get(folder))
      .find(Boolean);

  const changed = new Set<Module>();
  const testsChanged = new Set<Module>();
  for (const path of files.flatMap(pathsOf)) {
    const owner = ownerOf(path);
    const isTestData = /(^|\/)testdata\//.test(path);
    if (isTestData || isInert(reader, path)) {
      const names = [
        posix.basename(path),
        ...(isTestData ? ['testdata'] : []),
        ...(folderOf(path) ? [`${path.split('/')[0]}"`, `${path.split('/')[0]}/`] : []),
      ];
      const readers = (await filesMentioning(reader.repository, tree.id, names)).filter((file) => code.test(file));
      for (const module of [owner, ...readers.map(ownerOf)]) if (module) changed.add(module);
    } else if (!owner || !code.test(path) || /(^|\/)vendor\//.test(path) || reader.roleOf(path) === 'harness')
      return { ...everything(`${path} may affect any test`), modules: all };
    else if (path.endsWith('.go') && owner.folder !== folderOf(path))
      return { ...everything(`the package of ${path} is gone`), modules: all };
    else (path.endsWith('_test.go') ? testsChanged : changed).add(owner);
  }
  const usersOf = ({ folder }: Module): Module[] => modules.filter(({ uses }) => uses.includes(folder));
  const usedBy = ({ uses, testsUse = [] }: Module): Module[] =>
    [...uses, ...testsUse].flatMap((folder) => byFolder.get(folder) ?? []);
  const reachedFrom = (start: Iterable<Module>): ((module: Module) => boolean) => {
    const reached = closure(start, usersOf);
    return (module) => reached.has(module) || usedBy(module).some((used) => reached.has(used));
  };
  const isReached = reachedFrom(changed);
  const usesOpaque = reachedFrom(modules.filter(({ opaque }) => opaque === 'code'));
  const selected = modules.filter((module) => isReached(module) || testsChanged.has(module));
  const always = tested.filter((module) => !selected.includes(module) && (module.opaque || usesOpaque(module)));
  // A command that is left with nothing to build fails.
  const wanted = selected.length + always.length > 0 ? [...selected, ...always] : tested.slice(0, 1);
  const needed = closure(wanted, buildsWhatItTests ? usedBy : () => []);
  const unreached = (buildsWhatItTests ? modules : tested).filter((module) => !needed.has(module));
  return {
    unreached: unreached.map(unitOfModule),
    always: new Map(always.length > 0 ? [['start processes', always.length]] : []),
    modules: all,
  };
}
