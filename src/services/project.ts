import { openRepository, type Repository } from '../platform/git/repository.ts';
import { loadDriver } from '../platform/sqlite.ts';
import { repositoryState, stateHome } from '../platform/state.ts';
import { Journal } from './journal/journal.ts';

/** A repository with Readback's state for it. */
export interface Project {
  repository: Repository;
  stateHome: string;
  stateFolder: string;
  /** Opened on first use. */
  journal(): Journal;
}

export interface ProjectOptions {
  /** Any folder inside the repository. The default is the current one. */
  cwd?: string;
  /** In place of `READBACK_HOME`. */
  home?: string;
}

export async function withProject<T>(
  { cwd = '.', home }: ProjectOptions,
  work: (project: Project) => T | Promise<T>,
): Promise<T> {
  // The driver loads while git answers.
  const [repository] = await Promise.all([openRepository(cwd), Promise.resolve().then(loadDriver)]);
  const state = stateHome(home);
  const stateFolder = repositoryState(state, repository.commonFolder);
  let journal: Journal | undefined;
  try {
    return await work({
      repository,
      stateHome: state,
      stateFolder,
      journal: () => (journal ??= new Journal(stateFolder)),
    });
  } finally {
    journal?.close();
  }
}
