import { statSync } from 'node:fs';
import { ReadbackError } from '../core/errors.ts';
import { type Project, type ProjectOptions, withProject } from './project.ts';

/** `project` is absent outside a working tree, and `whyNot` then says why. */
export interface Place {
  project?: Project;
  whyNot?: string;
}

/** Like `withProject`, for work that has a meaning outside a repository too. */
export async function withPlace<T>(options: ProjectOptions, work: (place: Place) => Promise<T>): Promise<T> {
  let hasOpened = false;
  try {
    return await withProject(options, (project) => {
      hasOpened = true;
      return work(project.repository.hasWorkingTree ? { project } : { whyNot: 'There is no working tree here.' });
    });
  } catch (error) {
    const isFolder = statSync(options.cwd ?? '.', { throwIfNoEntry: false })?.isDirectory();
    if (hasOpened || !isFolder || !(error instanceof ReadbackError)) throw error;
    return work({ whyNot: error.message });
  }
}
