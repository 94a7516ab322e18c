import { git } from '../../platform/git/git.ts';
import { removeWorktree } from '../../platform/git/worktrees.ts';
import { removeTree } from '../../platform/paths.ts';
import type { Project } from '../../services/project.ts';
import { endStrayWorker } from '../../services/workers/index.ts';
import { runFolder, runRef, worktreeOf } from './pinned.ts';
import type { StoredRun } from './store.ts';
import { scratchOf } from './work.ts';

/** All that a run has on this machine's disk and in its git. */
export async function removeRunFiles(project: Project, id: string): Promise<void> {
  const { root } = project.repository;
  endStrayWorker(scratchOf({ project }, id));
  await removeWorktree(root, worktreeOf(project, id));
  await git(root, ['update-ref', '--stdin'], { input: `delete ${runRef(id)}\ndelete ${runRef(id)}-merged\n` });
  removeTree(runFolder(project, id));
}

/** The journal keeps its record. */
export async function discardWorktree(project: Project, run: StoredRun): Promise<void> {
  if (run.state.isCleaned) return;
  await removeRunFiles(project, run.spec.id);
  run.save({ type: 'clean' });
}
