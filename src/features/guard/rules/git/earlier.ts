import { worktreeAround } from '../../../../platform/git/head-moves.ts';
import { currentBranch } from '../../../../platform/git/refs.ts';
import type { Unsaved } from '../../../../platform/git/unsaved.ts';
import { isInside } from '../../../../platform/paths.ts';
import type { Field } from '../../../../platform/shell/fields.ts';
import type { Step } from '../rule.ts';
import { pathsOf } from '../targets.ts';
import { earlierGit, type GitStep, operandsOf } from './call.ts';

// A command line is measured before any of it runs, so what its earlier steps do has to be foreseen.

export function earlierIn(root: string, step: Pick<Step, 'earlier'>): GitStep[] {
  return earlierGit(step).filter(({ cwd, args }) => cwd && worktreeAround(cwd) === root && !args.has('--dry-run'));
}

type Selection = (entry: Unsaved) => boolean;

const isTracked: Selection = ({ kind }) => kind !== 'untracked' && kind !== 'ignored';

function within(fields: readonly Field[], cwd: string | undefined): Selection {
  const paths = fields.flatMap((field) => (field.isUnknown ? [] : (pathsOf(field, cwd) ?? [])));
  return ({ path }) => fields.length === 0 || paths.some((each) => isInside(path, each));
}

export function isStashing({ verb, args }: GitStep): boolean {
  const action = args.beforeDashes === 0 ? undefined : args.operands[0]?.text;
  return verb === 'stash' && (action === undefined || action === 'push' || action === 'save');
}

/** Whether an earlier step puts an entry into a stash or a commit. */
export function savedEarlier(step: Pick<Step, 'earlier'>, root: string, countsCommits = true): Selection {
  const staged: Selection[] = [(entry) => entry.staged !== undefined && !entry.isUnstaged];
  const [committed, stashed]: [Selection[], Selection[]] = [[], []];
  for (const git of earlierIn(root, step)) {
    const { verb, args, cwd } = git;
    const [action] = operandsOf(git);
    if (args.has('-p --patch')) continue;
    if (verb === 'add') {
      const isNamed = within(args.operands, cwd);
      const takesNew = !args.has('-u --update');
      staged.push((entry) => isNamed(entry) && (isTracked(entry) || (takesNew && entry.kind === 'untracked')));
    }
    const isStaged = [...staged];
    const isInIndex: Selection = (entry) => isStaged.some((selects) => selects(entry));
    if (verb === 'commit' && countsCommits) {
      const isNamed = within(args.operands, cwd);
      const takesEdits = args.has('-a --all') || args.operands.length > 0;
      committed.push((entry) => isNamed(entry) && (isInIndex(entry) || (takesEdits && isTracked(entry))));
    }
    if (isStashing(git)) {
      const isNamed = within(action === 'save' ? [] : args.operands.slice(action === 'push' ? 1 : 0), cwd);
      const takesOthers: Selection = ({ kind }) =>
        args.has('-a --all') || (kind === 'untracked' && args.has('-u --include-untracked'));
      stashed.push(
        args.has('-S --staged')
          ? isInIndex
          : (entry) => isNamed(entry) && (isTracked(entry) || isInIndex(entry) || takesOthers(entry)),
      );
    }
    if (verb === 'stash' && action === 'pop') stashed.pop();
  }
  return (entry) => [...committed, ...stashed].some((selects) => selects(entry));
}

export interface Head {
  branch?: string;
  /** What it stands at now, or what it will be made from. Absent for an orphan. */
  revision?: string;
  /** The steps since it was checked out. */
  since: GitStep[];
}

/** What is checked out when a step runs. */
export async function headAt(step: Step, root: string): Promise<Head> {
  let head: Head = { branch: await currentBranch(root), revision: 'HEAD', since: [] };
  let previous = head;
  for (const git of earlierIn(root, step)) {
    const { verb, args } = git;
    const operands = operandsOf(git);
    const made = args.values('-b -B -c -C --create --force-create --orphan')[0]?.text;
    const isPath = args.beforeDashes !== undefined || operands.length !== 1 || /^\.|\.[a-z]+$/.test(operands[0] ?? '');
    if (verb === 'branch' && args.has('-m -M --move') && operands.length === 1) head = { ...head, branch: operands[0] };
    else if ((verb !== 'checkout' && verb !== 'switch') || (!made && isPath)) head.since.push(git);
    else if (operands[0] === '-') [head, previous] = [previous, head];
    else {
      const revision = args.has('--orphan') ? undefined : (operands[0] ?? head.revision);
      [head, previous] = [{ branch: made ?? operands[0], revision, since: [] }, head];
    }
  }
  return head;
}

/** A revision as it reads now, where the command means it from the head of that time. */
export function fromHead(revision: string, head: Head): string {
  return revision.replace(/^(HEAD|@(?!\{))|^(?=@\{(u|upstream|push)\})/, () => head.revision ?? 'HEAD');
}
