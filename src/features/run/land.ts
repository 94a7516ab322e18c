import { count, listOf } from '../../core/words.ts';
import { type Undone, undoHalfMerge } from '../../platform/git/checkout-merge.ts';
import { commitTree, fastForward, isAncestor, treeOnTop } from '../../platform/git/commits.ts';
import { askGit, git } from '../../platform/git/git.ts';
import { checkoutOf } from '../../platform/git/worktrees.ts';
import type { Project } from '../../services/project.ts';
import { commitMessage } from './commit-message.ts';
import { judgeCommit } from './judge.ts';
import { type Branch, runRef, type StepContext } from './pinned.ts';
import type { Landing, Rebased, RunSpec, RunState } from './protocol/run.ts';

/** Puts the work on top of a branch that has moved, and judges that. Neither the branch nor a file is touched. */
export async function rebaseWork(context: StepContext, spec: RunSpec, state: RunState, tip: string): Promise<Rebased> {
  const { root } = context.project.repository;
  context.onLive({ kind: 'step', text: `${spec.branch} has moved, so the merged result is verified` });
  const { tree, conflicts } = await treeOnTop(root, state.attempts.at(-1)?.work.commit ?? spec.base, tip);
  if (conflicts.length > 0) return { tip, conflicts };
  const commit = await commitTree(root, tree, tip, commitMessage(spec, state));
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

/** A kill may have stopped git in the middle of a merge. Gives what became of the files, if it had changed any. */
export async function tidyCheckout({ repository: { root } }: Project, branch: string): Promise<string | undefined> {
  const checkout = (await checkoutOf(root, branch)) ?? root;
  return fateOfFiles(await undoHalfMerge(checkout));
}

function fateOfFiles({ restored = [], left = [] }: Partial<Undone>): string | undefined {
  const fates = [
    restored.length > 0 && `Readback put back ${count(restored.length, 'file')} that git had rewritten.`,
    left.length > 0 && `It left alone what has been edited since, and may hold part of the merge: ${listOf(left)}.`,
  ];
  return fates.filter(Boolean).join(' ').replace(/^It/, 'Readback') || undefined;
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
  const earlier = context.branch ? undefined : await tidyCheckout(context.project, branch);
  if (earlier) context.onLive({ kind: 'step', text: `The last merge was cut short. ${earlier}` });
  const before = await look();
  if (before) return before;
  const refusal = await target.advance(tip, commit);
  const fate = refusal && fateOfFiles(refusal);
  const reason = fate
    ? `git stopped partway through the merge into ${branch}. ${fate}`
    : earlier
      ? `The last merge was cut short. ${earlier} Now git would not move ${branch}.`
      : `git would not move ${branch}, and has changed nothing.`;
  const isInTheWay = context.branch || /would be overwritten|would lose|not uptodate/.test(refusal?.output ?? '');
  const next = isInTheWay ? target.whenRefused : 'Fix what git reports.';
  return (await look()) ?? { is: 'refused', reason, output: refusal?.output, next };
}
