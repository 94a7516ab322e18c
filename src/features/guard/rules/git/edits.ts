import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { fingerprint } from '../../../../core/fingerprint.ts';
import { count } from '../../../../core/words.ts';
import { stateOfFiles } from '../../../../platform/disk.ts';
import { commitOf, currentBranch } from '../../../../platform/git/refs.ts';
import { worktreeFolders } from '../../../../platform/git/state.ts';
import { cleanedBy, editsIn, onlyInStash, stashesIn, type Unsaved } from '../../../../platform/git/unsaved.ts';
import type { Field } from '../../../../platform/shell/fields.ts';
import { aboutBranch, aboutPaths, type Measured, shown } from '../loss.ts';
import { LossEstimate } from '../loss-estimate.ts';
import type { GuardContext, Hazard } from '../rule.ts';
import { pathsOf } from '../targets.ts';
import { type GitRule, type GitStep, gitHazard, operandsOf } from './call.ts';
import { earlierIn, isStashing, savedEarlier } from './earlier.ts';

const DISCARDS = { rule: 'guard/discards-edits', may: 'discard uncommitted edits' } as const;
const DELETES = { rule: 'guard/deletes-files', may: 'delete files that git does not track' } as const;

/** A path that cannot be known stands for all that it could be. */
function pathspecsOf(fields: readonly Field[]): string[] {
  return fields.map(({ text, pattern, isUnknown }) => (!isUnknown ? text : pattern === '*' ? ':/' : pattern));
}

async function lossOfEdits(root: string, edits: Unsaved[]): Promise<Measured | undefined> {
  if (edits.length === 0) return undefined;
  const paths = edits.map(({ path }) => path);
  return {
    says: `discards edits in ${count(edits.length, 'file')}`,
    details: paths.map((path) => shown(path, root)),
    state: fingerprint(
      stateOfFiles(paths),
      edits.map(({ staged }) => staged ?? null),
    ),
    about: [...aboutBranch(await currentBranch(root)), ...aboutPaths(paths)],
  };
}

interface Discard {
  /** None for the whole working tree. */
  paths: Field[];
  /** Files are taken from the index, so what is staged stays. */
  keepsStaged?: boolean;
}

async function measureDiscard(
  git: GitStep,
  root: string,
  cwd: string,
  discard: Discard,
  { agent }: GuardContext,
): Promise<Measured | undefined> {
  const { step, verb, args } = git;
  // A reset to another commit may take away the commit that was just made.
  const isSaved = savedEarlier(step, root, verb !== 'reset' || !/^(HEAD|@)[~^]/.test(operandsOf(git)[0] ?? ''));
  const picksSide = args.has('--ours --theirs');
  const edits = (await editsIn(root, cwd, pathspecsOf(discard.paths))).filter(
    (edit) => (edit.isUnstaged || !discard.keepsStaged) && !(picksSide && edit.kind === 'conflicted') && !isSaved(edit),
  );
  for (const edit of edits) {
    const lost = discard.keepsStaged ? { ...edit, staged: undefined } : edit;
    if (!(await agent?.isOwnEdit(lost))) return lossOfEdits(root, edits);
  }
  return undefined;
}

function discardOf(git: GitStep): Discard | undefined {
  const { verb, args } = git;
  const { operands } = args;
  if (verb === 'reset' && args.has('--hard')) return { paths: [] };
  if (verb === 'switch' && args.has('-f --force --discard-changes')) return { paths: [] };
  if (verb === 'read-tree' && args.has('--reset') && args.has('-u')) return { paths: [] };
  if (verb === 'checkout-index' && args.has('-f --force') && !args.has('--prefix'))
    return { paths: operands, keepsStaged: true };
  if (verb === 'rm' && args.has('-f --force') && !args.has('--cached -n --dry-run')) return { paths: operands };
  if (verb === 'restore' && (args.has('-W --worktree') || !args.has('-S --staged')))
    return { paths: operands, keepsStaged: !args.has('-S --staged') };
  return undefined;
}

function checkout(git: GitStep, context: GuardContext): Hazard[] {
  const { args } = git;
  const { operands, beforeDashes } = args;
  const [first] = operands;
  const [isForced, takesAll] = [args.has('-f --force'), args.has('--pathspec-from-file')];
  if (!isForced && !takesAll && (!first || args.has('-b -B --orphan --detach'))) return [];
  const looksLikePath = beforeDashes !== undefined || operands.length > 1 || /^\.|\*|\.[a-z]+$/.test(first?.text ?? '');
  const isRoutine = (!isForced && !looksLikePath) || args.has('--ours --theirs');
  return [
    gitHazard(git, { ...DISCARDS, isRoutine }, async (root, cwd) => {
      const isRevision = async ({ text, isUnknown, listedBy }: Field): Promise<boolean> =>
        isUnknown
          ? !listedBy?.some(({ fields }) => fields.some(({ text }) => /^(--name-only|ls-files)$/.test(text)))
          : (await commitOf(root, text)) !== undefined || (isForced && !existsSync(join(cwd, text)));
      const revisions = beforeDashes ?? (first && (await isRevision(first)) ? 1 : 0);
      const paths = operands.slice(revisions);
      if (paths.length === 0 && !isForced && !takesAll) return undefined;
      return measureDiscard(git, root, cwd, { paths, keepsStaged: revisions === 0 && paths.length > 0 }, context);
    }),
  ];
}

export const discardsEdits: GitRule = (git, context) => {
  if (git.verb === 'checkout') return checkout(git, context);
  const discard = discardOf(git);
  return discard ? [gitHazard(git, DISCARDS, (root, cwd) => measureDiscard(git, root, cwd, discard, context))] : [];
};

export const dropsStash: GitRule = (git) => {
  const [action, name = '0'] = operandsOf(git);
  if (git.verb !== 'stash' || (action !== 'drop' && action !== 'clear')) return [];
  const numberIn = (text = '0'): number => Number(/^(?:stash@\{)?(\d+)\}?$/.exec(text)?.[1]);
  return [
    gitHazard(git, { rule: 'guard/drops-stash', may: 'drop stashed work' }, async (root) => {
      // Null stands for a stash that this line makes, and undefined for one that it applies.
      const stack: (Awaited<ReturnType<typeof stashesIn>>[number] | null | undefined)[] = await stashesIn(root);
      for (const earlier of earlierIn(root, git.step).filter(({ verb }) => verb === 'stash')) {
        const [done, which] = operandsOf(earlier);
        if (isStashing(earlier)) stack.unshift(null);
        if (done === 'apply') stack[numberIn(which)] = undefined;
        if (done === 'pop' || done === 'drop') stack.splice(numberIn(which), 1);
      }
      const dropped = action === 'clear' || Number.isNaN(numberIn(name)) ? stack : [stack[numberIn(name)]];
      const edits = dropped.includes(null) ? await editsIn(root) : [];
      if (edits.length > 0 && dropped.length === 1) return lossOfEdits(root, edits);
      const lost = [];
      for (const stash of dropped) if (stash) lost.push({ ...stash, files: await onlyInStash(root, stash) });
      const stashes = lost.filter(({ files }) => files.length > 0);
      const files = [...new Set(stashes.flatMap((stash) => stash.files))];
      if (stashes.length === 0) return lossOfEdits(root, edits);
      return {
        says: `drops ${count(stashes.length, 'stash', 'stashes')} with edits in ${count(files.length, 'file')}`,
        details: [...stashes.map((stash) => `${stash.name} ${stash.subject}`), ...files],
        state: fingerprint(
          stashes.map(({ id }) => id),
          stateOfFiles(edits.map(({ path }) => path)),
        ),
        about: aboutPaths(files.map((file) => join(root, file))),
      };
    }),
  ];
};

export function cleans(git: GitStep, context: GuardContext): Hazard[] {
  const { verb, args, step } = git;
  if (verb !== 'clean' || args.has('-n --dry-run')) return [];
  const options = [
    ...['-d', '-x', '-X'].filter((option) => args.has(option)),
    ...(args.count('-f --force') > 1 ? ['-ff'] : []),
    ...args.values('-e --exclude').map(({ text }) => `--exclude=${text}`),
  ];
  return [
    gitHazard(git, DELETES, async (root, cwd) => {
      const estimate = new LossEstimate(step, context, [root]);
      const paths = await cleanedBy(cwd, options, pathspecsOf(args.operands));
      for (const path of paths) await estimate.add(path);
      return estimate.loss(paths);
    }),
  ];
}

export function removesWorktree(git: GitStep, context: GuardContext): Hazard[] {
  const [action, target] = git.args.operands;
  if (git.verb !== 'worktree' || action?.text !== 'remove' || !target || !git.args.has('-f --force')) return [];
  return [
    gitHazard(git, { ...DELETES, may: 'delete a worktree with uncommitted work' }, async (root, cwd) => {
      const [main = root, ...linked] = await worktreeFolders(root);
      const named = pathsOf(target, cwd);
      const folders = linked.filter((folder) => !named || named.includes(folder) || basename(folder) === target.text);
      const estimate = new LossEstimate(git.step, context, folders);
      for (const folder of folders) await estimate.add(folder);
      // Files such as `.env` are copied into a new worktree.
      for (const [path, kind] of estimate.files)
        if (kind === 'ignored' && folders.some((folder) => existsSync(join(main, relative(folder, path)))))
          estimate.files.delete(path);
      return estimate.loss(folders);
    }),
  ];
}
