import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pathsOf } from '../../core/change.ts';
import type { Tree } from '../../core/tree.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import { detectSuites } from '../../tools/detection/detect.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';

export interface PlannedSuite extends Suite {
  /** False for a project that the change brings. */
  onBase: boolean;
}

/** The changed paths that a test could notice. Prose counts only where some code names the file. */
export async function testablePaths({ change, reader, contractPath, rulesEdits }: Evidence): Promise<string[]> {
  const paths = change.files.filter((file) => file.path !== contractPath).flatMap(pathsOf);
  const code = paths.filter((path) => roleOf(path) !== 'prose');
  if (code.length > 0 || rulesEdits.length > 0) return code.length > 0 ? code : paths;
  const readers = await filesMentioning(reader.repository, change.tree, [
    ...new Set(paths.map((path) => posix.basename(path))),
  ]);
  return readers.some((path) => ['test', 'source'].includes(roleOf(path))) ? paths : [];
}

/** Detected on the base wherever it has tests, so that a change cannot pick its own test command. */
export async function planSuites(
  { settings, change, reader, sandbox }: Evidence,
  paths: string[],
): Promise<{ suites: PlannedSuite[]; uncovered: string[] }> {
  if (settings.tests)
    return { suites: [{ folder: '', command: settings.tests, onBase: change.base !== null }], uncovered: [] };
  const onDisk = (path: string): boolean => existsSync(join(reader.repository.root, path));
  const detect = (tree: Tree) =>
    detectSuites({ tree, paths, onDisk, root: reader.repository.root, env: process.env, fresh: sandbox?.fresh });
  const [before, after] = await Promise.all([detect(reader.before), detect(reader.after)]);
  const tool = ({ folder, command }: Suite): string =>
    `${folder} ${/npm|yarn|bun|node/.test(command) ? 'node' : command.replace(/^(\w+=\S+ )*/, '').split(' ')[0]}`;
  const known = new Set(before.suites.map(tool));
  // A project that was deleted whole takes its tests with it.
  const remaining = await Promise.all(
    before.suites.map(async (suite) => ((await reader.after.list(suite.folder)).length > 0 ? [suite] : [])),
  );
  const stillUncovered = new Set(after.uncovered);
  return {
    suites: [
      ...remaining.flat().map((suite) => ({ ...suite, onBase: true })),
      ...after.suites.filter((suite) => !known.has(tool(suite))).map((suite) => ({ ...suite, onBase: false })),
    ],
    uncovered: before.uncovered.filter((path) => stillUncovered.has(path)),
  };
}
