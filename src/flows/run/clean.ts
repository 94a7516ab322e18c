import { git } from '../../adapters/git/git.ts';
import { removeWorktree } from '../../adapters/git/worktrees.ts';
import { removeTree } from '../../adapters/paths.ts';
import { endStrayWorker } from '../../adapters/workers/index.ts';
import type { Project } from '../project.ts';
import { runFolder, runRef, worktreeOf } from './pinned.ts';
import type { StoredRun } from './store.ts';
import { scratchOf } from './work.ts';

/** Removes all that a run has on disk and in git. The journal keeps its record. */
export async function discardWorktree(project: Project, run: StoredRun): Promise<void> {
  const { id } = run.spec;
  const { root } = project.repository;
  if (run.state.isCleaned) return;
  endStrayWorker(scratchOf({ project }, id));
  await removeWorktree(root, worktreeOf(project, id));
  await git(root, ['update-ref', '--stdin'], { input: `delete ${runRef(id)}\ndelete ${runRef(id)}-merged\n` });
  removeTree(runFolder(project, id));
  run.save({ type: 'clean' });
}
