import { join } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';
import { messageOf } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Loss } from '../../core/target.ts';
import { count } from '../../core/words.ts';
import { pushedBase } from '../../platform/git/commits.ts';
import { git, tryGit } from '../../platform/git/git.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { commitOf } from '../../platform/git/refs.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { scratchIndex } from '../../platform/git/scratch-index.ts';
import { programOf } from '../../platform/shell/wrappers.ts';
import { placeOf } from '../../presentation/outline.ts';
import { checkPush, type Outgoing } from '../gate/index.ts';
import { type GitStep, gitStepOf, operandsOf } from './rules/git/call.ts';
import { earlierIn, fromHead, headAt } from './rules/git/earlier.ts';
import { matchesPattern } from './rules/patterns.ts';
import type { GuardContext, Step } from './rules/rule.ts';

const MOST_JUDGED = 3;
const MOST_NAMED = 4;

/** The tree that the earlier steps of a command line would commit, found by staging in an index of Readback's own. */
async function treeCommittedBy(root: string, steps: readonly GitStep[]): Promise<string | undefined> {
  const last = steps.findLastIndex(({ verb }) => verb === 'commit');
  if (last < 0) return undefined;
  const scratch = scratchIndex(join((await openRepository(root)).gitFolder, 'index'));
  const index = scratch.path;
  try {
    for (const step of steps.slice(0, last + 1)) {
      const { verb, args, cwd = root } = step;
      const paths = args.operands.flatMap(({ text, isUnknown }) => (isUnknown ? '.' : text));
      const isTrackedOnly = verb === 'commit' || args.has('-u --update');
      const stages = verb === 'add' || (verb === 'commit' && (paths.length > 0 || args.has('-a --all')));
      if (stages) await tryGit(cwd, ['add', isTrackedOnly ? '--update' : '--all', '--', ...paths], { index });
      if (verb === 'rm') await tryGit(cwd, ['rm', '-r', '--cached', '--force', '--', ...paths], { index });
    }
    return await git(root, ['write-tree'], { index });
  } finally {
    scratch.remove();
  }
}

/** The revisions that a step sends. Tags and deletions bring no new work. */
function sentBy(step: Step): { cwd?: string; revisions: string[] } {
  const call = gitStepOf(step);
  if (!call) {
    const opensRequest = /^(gh pr (create|new)|glab mr create)$/.test(
      [programOf(step.words), ...step.words.slice(1, 3)].join(' '),
    );
    return {
      cwd: step.cwd,
      revisions: opensRequest && !step.words.some((word) => /^--(dry-run|help)$/.test(word)) ? ['HEAD'] : [],
    };
  }
  if (call.verb !== 'push' || call.args.has('-n --dry-run -d --delete')) return { revisions: [] };
  const sources = call.args.operands
    .slice(1)
    .map(({ text, isUnknown }) => (isUnknown ? 'HEAD' : (text.replace(/^\+/, '').split(':')[0] ?? '')));
  const implied = call.args.has('--tags') || operandsOf(call).length > 1 ? [] : ['HEAD'];
  return { cwd: call.cwd, revisions: [...sources, ...implied].filter(Boolean) };
}

async function outgoingOf(step: Step): Promise<Outgoing[]> {
  const { cwd, revisions } = sentBy(step);
  const root = revisions.length > 0 && cwd ? worktreeAround(cwd) : undefined;
  if (!root) return [];
  const at = await headAt(step, root);
  const found: Outgoing[] = [];
  for (const revision of revisions) {
    if (await commitOf(root, `refs/tags/${revision.replace(/^(refs\/)?tags\//, '')}`)) continue;
    const isCheckedOut = /^(HEAD|@)$/.test(revision) || revision.replace(/^refs\/heads\//, '') === at.branch;
    const head = await commitOf(root, fromHead(isCheckedOut ? 'HEAD' : revision, at));
    if (!head) continue;
    const tree = isCheckedOut ? await treeCommittedBy(root, earlierIn(root, step)) : undefined;
    const base = await pushedBase(root, head);
    // A pull request puts the whole branch forward, also what was pushed before.
    if (!gitStepOf(step)) found.push({ root, head, tree });
    else if (base !== head || tree) found.push({ root, head, tree, base });
  }
  return found;
}

/** The verdict on the commits that a command line would send. One that cannot be had lets them go, and says so. */
export async function judgeOutgoing(
  event: HookEvent,
  home: string,
  steps: readonly Step[],
  { guard }: GuardContext,
): Promise<{ losses: Loss[]; forPerson?: string }> {
  const since = Date.now();
  try {
    const asked = steps.filter((step) => !guard.allow.some((pattern) => matchesPattern(pattern, step)));
    const all = (await Promise.all(asked.map(outgoingOf))).flat();
    const told: string[] = [];
    for (const outgoing of [...new Map(all.map((each) => [`${each.root} ${each.head}`, each])).values()].slice(
      0,
      MOST_JUDGED,
    )) {
      const { blocks, forPerson } = await checkPush(event, home, outgoing, since);
      if (forPerson) told.push(forPerson);
      if (blocks.length === 0) continue;
      const details = blocks
        .slice(0, MOST_NAMED)
        .map((each) => [placeOf(each), each.message].filter(Boolean).join(' '));
      const says = `sends commits with ${count(blocks.length, 'blocking finding')}`;
      return {
        losses: [
          { rule: 'guard/blocked-commits', says, details, state: fingerprint(blocks.map(({ id }) => id)), about: [] },
        ],
      };
    }
    return { losses: [], forPerson: told.join('\n') || undefined };
  } catch (error) {
    return { losses: [], forPerson: `Readback could not check what is pushed: ${messageOf(error)}` };
  }
}
