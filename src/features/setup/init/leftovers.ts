import { existsSync, lstatSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOKED_AGENTS } from '../../../agents/list.ts';
import type { FileEdit } from '../../../agents/setup/text-file.ts';
import { listOf } from '../../../core/words.ts';
import { worktreeFolders } from '../../../platform/git/state.ts';
import { isInside } from '../../../platform/paths.ts';
import { stateHome } from '../../../platform/state.ts';
import type { Project } from '../../../services/project.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { listRuns } from '../../run/index.ts';

/** Removes each folder that a removed file has left empty, up to and without the first of `tops` above it. */
export function removeEmptyFolders(edits: readonly FileEdit[], tops: readonly string[]): void {
  const isBelowTop = (folder: string): boolean => !tops.includes(folder) && tops.some((top) => isInside(folder, top));
  for (const { path } of edits.filter(({ after }) => after === undefined))
    for (let folder = dirname(path); isBelowTop(folder); folder = dirname(folder)) {
      if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() || readdirSync(folder).length > 0) break;
      rmdirSync(folder);
    }
}

const hasOwnHooks = (folder: string): boolean =>
  HOOKED_AGENTS.flatMap(({ projectFiles }) => projectFiles.map((name) => join(folder, name))).some(
    (file) => existsSync(file) && readFileSync(file).includes('readback'),
  );

/** What `init --remove` does not touch, since it may be the only copy. A sentence each. */
export async function whatRemains(project: Project | undefined): Promise<string[]> {
  const state = `Readback's state stays in ${stateHome()}: journals, approvals, backups and copies of uncommitted work. Delete that folder to be rid of it.`;
  if (!project) return [state];
  const { root } = project.repository;
  const runs = await listRuns([], { cwd: root });
  const hooked = (await worktreeFolders(root)).slice(1).filter((folder) => folder !== root && hasOwnHooks(folder));
  return [
    state,
    ...hooked.map((folder) => `The worktree ${folder} has hooks of its own. Run \`readback init --remove\` there too.`),
    ...runs.flatMap(({ id, status, ref, worktree }) => {
      const places = [ref, worktree].filter((place) => place !== undefined);
      if (status === 'merged' || places.length === 0) return [];
      return `The work of the run ${id} is not merged. It is at ${listOf(places)}. \`readback run --cancel ${id}\` and then \`--clean\` discard it.`;
    }),
    ...(existsSync(join(root, SETTINGS_FILE)) ? [`${SETTINGS_FILE} stays, as it holds the project's settings.`] : []),
  ];
}
