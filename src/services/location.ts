import { statSync } from 'node:fs';
import { ReadbackError } from '../core/errors.ts';
import { machineState, stateHome } from '../platform/state.ts';
import { Journal } from './journal/journal.ts';
import { type Project, type ProjectOptions, withProject } from './project.ts';

/** `project` is absent outside a working tree, and `whyNot` then says why. */
export interface Location {
  project?: Project;
  bare?: Project;
  whyNot?: string;
}

/** Like `withProject`, for work that has a meaning outside a repository too. */
export async function withLocation<T>(options: ProjectOptions, work: (place: Location) => Promise<T>): Promise<T> {
  let hasOpened = false;
  try {
    return await withProject(options, (project) => {
      hasOpened = true;
      return work(
        project.repository.hasWorkingTree ? { project } : { bare: project, whyNot: 'There is no working tree here.' },
      );
    });
  } catch (error) {
    const isFolder = statSync(options.cwd ?? '.', { throwIfNoEntry: false })?.isDirectory();
    if (hasOpened || !isFolder || !(error instanceof ReadbackError)) throw error;
    return work({ whyNot: error.message });
  }
}

/** The repository's journal, or outside a working tree the machine's. It is opened on first use. */
export function withJournal<T>(
  options: ProjectOptions,
  work: (journal: () => Journal, project: Project | undefined) => T | Promise<T>,
): Promise<T> {
  return withLocation(options, async ({ project, bare }) => {
    let own: Journal | undefined;
    try {
      return await work(
        (project ?? bare)?.journal ?? (() => (own ??= new Journal(machineState(stateHome(options.home))))),
        project,
      );
    } finally {
      own?.close();
    }
  });
}
