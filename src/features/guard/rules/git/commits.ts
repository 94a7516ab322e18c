import { fingerprint } from '../../../../core/fingerprint.ts';
import { count } from '../../../../core/words.ts';
import { USUAL_DEFAULTS } from '../../../../platform/git/base.ts';
import {
  commitOf,
  commitsOnlyIn,
  danglingTips,
  holdsChanges,
  type LoggedCommit,
  loggedTips,
  type Ref,
  refsIn,
} from '../../../../platform/git/refs.ts';
import { stashesIn } from '../../../../platform/git/unsaved.ts';
import { textsOf } from '../../../../platform/shell/carriers.ts';
import type { Field } from '../../../../platform/shell/fields.ts';
import { aboutBranch, describeCommits, type Measured, together } from '../loss.ts';
import { type GitRule, type GitStep, gitHazard, operandsOf } from './call.ts';
import { earlierIn, fromHead, headAt } from './earlier.ts';

const DROPS = { rule: 'guard/drops-commits', may: 'drop commits that exist nowhere else' } as const;

export const branchOf = (ref: string): string => ref.replace(/^refs\/(heads|tags|remotes\/[^/]+)\//, '');

export function isDefaultBranch(branch: string, refs: readonly Ref[]): boolean {
  return USUAL_DEFAULTS.includes(branch) || refs.some(({ pointsAt }) => pointsAt && branchOf(pointsAt) === branch);
}

export function commitsThat(commits: readonly LoggedCommit[], where: string): string {
  return `${count(commits.length, 'commit')} that ${commits.length === 1 ? 'exists' : 'exist'} ${where}`;
}

/** The full names that a step deletes. A name that cannot be known stands for every one that it could be. */
function deletedBy(git: GitStep, refs: readonly Ref[]): string[] {
  const { verb, args } = git;
  const matching = (space: string, fields: Field[]): string[] =>
    fields.flatMap(({ text, isUnknown, pattern, listedBy }) => {
      if (!isUnknown) return space + text;
      const listing = textsOf(listedBy?.[0]?.fields ?? []);
      if (listing.some((word) => word.startsWith('--merged'))) return [];
      return refs.map(({ name }) => name).filter((name) => name.startsWith(space + pattern.split('*')[0]));
    });
  if (verb === 'branch' && args.has('-d -D --delete'))
    return matching(args.has('-r --remotes') ? 'refs/remotes/' : 'refs/heads/', args.operands);
  if (verb === 'tag' && args.has('-d --delete')) return matching('refs/tags/', args.operands);
  if (verb === 'update-ref' && args.has('-d')) return matching('', args.operands.slice(0, 1));
  if (verb !== 'push') return [];
  const [remote, ...names] = operandsOf(git);
  const gone = names.filter((name) => args.has('-d --delete') || name.startsWith(':'));
  return gone.map((name) => `refs/remotes/${remote}/${branchOf(name.replace(':', ''))}`);
}

/** Revisions that an earlier step merges, pushes or gives another name. */
async function keptEarlier(git: GitStep, root: string): Promise<string[]> {
  const revisions: string[] = [];
  for (const earlier of earlierIn(root, git.step)) {
    const { verb, args } = earlier;
    const operands = operandsOf(earlier);
    const [made] = args.values('-b -c --create');
    const names = (verb === 'branch' || verb === 'tag') && operands[0] && !args.has('-d -D --delete -l --list -m -M');
    const head = await headAt(earlier.step, root);
    if (names) revisions.push(fromHead(operands[1] ?? 'HEAD', head));
    if (made && /^(checkout|switch)$/.test(verb) && made.text !== (await headAt(git.step, root)).branch)
      revisions.push(fromHead(operands[0] ?? 'HEAD', head));
    if (verb === 'merge' || verb === 'cherry-pick') revisions.push(...operands);
    if (verb === 'push' && git.verb !== 'push' && !args.has('-d --delete'))
      revisions.push(fromHead(operands[1]?.split(':')[0] ?? 'HEAD', head));
  }
  return (await Promise.all(revisions.map((revision) => commitOf(root, revision)))).filter((id) => id !== undefined);
}

/** What `tip` holds that would then be nowhere: in no other ref, and not as the same changes in the main line. */
export async function lostCommits(
  git: GitStep,
  root: string,
  tip: string,
  gone: string[],
  next?: string,
): Promise<LoggedCommit[]> {
  const refs = await refsIn(root);
  const deleted = new Set([...gone, ...earlierIn(root, git.step).flatMap((earlier) => deletedBy(earlier, refs))]);
  const others = refs.filter(({ name, pointsAt }) => !pointsAt && !deleted.has(name) && name !== 'refs/stash');
  const kept = [...others.map(({ id }) => id), ...(await keptEarlier(git, root)), ...(next ? [next] : [])];
  const commits = await commitsOnlyIn(root, [tip], kept);
  if (commits.length === 0) return commits;
  const { branch } = await headAt(git.step, root);
  const lines = others.filter(({ name }) => isDefaultBranch(branchOf(name), refs) || name === `refs/heads/${branch}`);
  for (const keeper of new Set([...(next ? [next] : []), ...lines.map(({ id }) => id)]))
    if (await holdsChanges(root, keeper, tip, commits)) return [];
  return commits;
}

function lossOfCommits(commits: LoggedCommit[], refs: string[]): Measured | undefined {
  if (commits.length === 0) return undefined;
  return {
    says: `drops ${commitsThat(commits, 'nowhere else')}`,
    details: describeCommits(commits),
    state: fingerprint(
      refs,
      commits.map(({ id }) => id),
    ),
    about: refs.flatMap((ref) => (ref.startsWith('refs/heads/') ? aboutBranch(branchOf(ref)) : [])),
  };
}

/** The ref that a step points elsewhere, and where to. Without a ref, it is the branch that is checked out. */
function moveOf(git: GitStep): { ref?: string; to: string } | undefined {
  const { verb, args } = git;
  const [first, second] = operandsOf(git);
  const forced = /^(checkout|switch)$/.test(verb) ? args.values('-B -C --force-create')[0]?.text : undefined;
  if (forced) return { ref: `refs/heads/${forced}`, to: first ?? 'HEAD' };
  if (!first) return undefined;
  if (verb === 'reset' && args.has('--hard') && first !== 'HEAD') return { to: first };
  if (verb === 'update-ref' && second && !args.has('-d'))
    return { ref: first === 'HEAD' ? undefined : first, to: second };
  if (verb !== 'branch' || args.has('-d -D --delete')) return undefined;
  if (args.has('-M -C') || (args.has('-m -c --move --copy') && args.has('-f --force')))
    return { ref: `refs/heads/${second ?? first}`, to: second ? first : 'HEAD' };
  return args.has('-f --force') ? { ref: `refs/heads/${first}`, to: second ?? 'HEAD' } : undefined;
}

export const movesBranch: GitRule = (git) => {
  const move = moveOf(git);
  if (!move) return [];
  return [
    gitHazard(git, { ...DROPS, isRoutine: git.verb !== 'update-ref' }, async (root) => {
      const head = await headAt(git.step, root);
      const made = head.since.filter(({ verb, args }) => verb === 'commit' && !args.has('--amend')).length;
      const to = move.to.replace(/^HEAD(?:~(\d*)|\^)$/, (_, back) => `HEAD~${Math.max(0, Number(back || 1) - made)}`);
      const ref = move.ref ?? `refs/heads/${head.branch}`;
      const [tip, next] = await Promise.all(
        [move.ref ?? fromHead('HEAD', head), fromHead(to, head)].map((each) => commitOf(root, each)),
      );
      return tip && tip !== next ? lossOfCommits(await lostCommits(git, root, tip, [ref], next), [ref]) : undefined;
    }),
  ];
};

export const deletesRef: GitRule = (git) => {
  const { verb, args } = git;
  const isForced = args.has('-D') || (args.has('-d --delete') && (verb !== 'branch' || args.has('-f --force')));
  // A remote-tracking ref is only a copy.
  if (!/^(branch|tag|update-ref)$/.test(verb) || !isForced || args.has('-r --remotes')) return [];
  return [
    gitHazard(git, DROPS, async (root) => {
      const refs = await refsIn(root);
      const gone = deletedBy(git, refs);
      const [commits, losing] = [new Map<string, LoggedCommit>(), [] as string[]];
      for (const { name, id } of refs.filter((ref) => gone.includes(ref.name))) {
        const lost = await lostCommits(git, root, id, gone);
        for (const commit of lost) commits.set(commit.id, commit);
        if (lost.length > 0) losing.push(name);
      }
      const loss = lossOfCommits([...commits.values()], losing);
      if (!loss || !args.operands.some(({ isUnknown }) => isUnknown)) return loss;
      const unmeasured = 'Readback cannot tell which names it is given, and counted every one that they could be.';
      return { ...loss, says: loss.says.replace('drops', 'may drop'), unmeasured };
    }),
  ];
};

const SOON = /^(now|all|0|\d+\.(second|minute|hour))/;

function expiresReflog(git: GitStep): boolean {
  const [action] = operandsOf(git);
  const isSoon = git.args.values('--expire --expire-unreachable').some(({ text }) => SOON.test(text));
  const isSet = git.verb === 'gc' && git.settings.some((setting) => /^gc\.reflogExpire\w*=(now|0)/i.test(setting));
  return (
    isSet || (git.verb === 'reflog' && (action === 'delete' || action === 'drop' || (action === 'expire' && isSoon)))
  );
}

export const erasesRecovery: GitRule = (git) => {
  const { verb, args } = git;
  const prunes = verb === 'prune' || (verb === 'gc' && args.values('--prune').some(({ text }) => SOON.test(text)));
  if ((!prunes && !expiresReflog(git)) || args.has('-n --dry-run')) return [];
  return [
    gitHazard(git, { rule: 'guard/erases-recovery', may: 'erase the last trace of dropped commits' }, async (root) => {
      const [refs, head, stashes] = await Promise.all([refsIn(root), commitOf(root, 'HEAD'), stashesIn(root)]);
      const tips = expiresReflog(git) ? await loggedTips(root) : await danglingTips(root);
      const commits = await commitsOnlyIn(root, tips, [...refs.map(({ id }) => id), ...(head ? [head] : [])]);
      const loss = lossOfCommits(commits, []);
      const list = expiresReflog(git) && args.has('--all') && stashes.length > 0;
      return together([
        loss && { ...loss, says: `erases the way back to ${count(commits.length, 'commit')} that no branch holds` },
        list
          ? {
              says: 'may empty the list of stashes',
              details: [],
              state: fingerprint(stashes.map(({ id }) => id)),
              about: [],
            }
          : undefined,
      ]);
    }),
  ];
};

export const rewritesHistory: GitRule = (git) => {
  if (!/^filter-(branch|repo)$/.test(git.verb) || git.args.has('--analyze --dry-run --version -h')) return [];
  return [
    gitHazard(git, { rule: 'guard/rewrites-history', may: "rewrite the repository's history" }, async (root) => {
      const branches = (await refsIn(root)).filter(({ name }) => name.startsWith('refs/heads/'));
      const commits = await commitsOnlyIn(
        root,
        branches.map(({ id }) => id),
        [],
      );
      if (commits.length === 0) return undefined;
      return {
        says: `rewrites a history of ${count(commits.length, 'commit')}`,
        details: branches.map(({ name }) => branchOf(name)),
        state: fingerprint(branches.map(({ name, id }) => [name, id])),
        about: branches.flatMap(({ name }) => aboutBranch(branchOf(name))),
      };
    }),
  ];
};
