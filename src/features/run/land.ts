import { commitTree, fastForward, isAncestor, treeOnTop } from '../../platform/git/commits.ts';
import { askGit, git } from '../../platform/git/git.ts';
import { judgeCommit } from './judge.ts';
import { type Branch, runRef, type StepContext } from './pinned.ts';
import type { Landing, Rebased, RunSpec, RunState } from './protocol/run.ts';
import { commitMessage } from './work.ts';

/** Puts the work on top of a branch that has moved, and judges that. Neither the branch nor a file is touched. */
export async function rebaseWork(context: StepContext, spec: RunSpec, state: RunState, tip: string): Promise<Rebased> {
  const { root } = context.project.repository;
  context.onLive({ kind: 'step', text: `${spec.branch} has moved, so the merged result is verified` });
  const { tree, conflicts } = await treeOnTop(root, state.attempts.at(-1)?.work.commit ?? spec.base, tip);
  if (conflicts.length > 0) return { tip, conflicts };
  const commit = await commitTree(root, tree, tip, commitMessage(spec));
  await git(root, ['update-ref', `${runRef(spec.id)}-merged`, commit]);
  return { tip, commit, verdict: await judgeCommit(context, spec, state, { base: tip, head: commit }) };
}

function localBranch(root: string, name: string): Branch {
  return {
    tip: () => askGit(root, ['show-ref', '--verify', '--hash', `refs/heads/${name}`]),
    advance: (tip, commit) => fastForward(root, name, tip, commit),
    whenRefused: 'Commit or stash the work that is in its way.',
  };
}

/** Moves the branch to a verified commit, if it still stands on that commit's parent. Taken again, it does nothing. */
export async function landWork(
  context: StepContext,
  { branch }: RunSpec,
  tip: string,
  commit: string,
): Promise<Landing> {
  const { root } = context.project.repository;
  const target = context.branch ?? localBranch(root, branch);
  const look = async (): Promise<Landing | undefined> => {
    const now = await target.tip();
    if (!now) return { is: 'refused', reason: `The branch ${branch} is gone.`, next: 'Create it again.' };
    if (now === tip) return undefined;
    return (await isAncestor(root, commit, now)) ? { is: 'landed', commit } : { is: 'moved', tip: now };
  };
  const before = await look();
  if (before) return before;
  const output = await target.advance(tip, commit);
  const reason = `git would not move ${branch}, and has changed nothing.`;
  return (await look()) ?? { is: 'refused', reason, output, next: target.whenRefused };
}
