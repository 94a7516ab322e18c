import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { worktreeAround } from '../../../../platform/git/head-moves.ts';
import { Arguments } from '../../../../platform/shell/arguments.ts';
import { type Field, literal } from '../../../../platform/shell/fields.ts';
import { pathOf } from '../../../../platform/shell/scope.ts';
import { programOf } from '../../../../platform/shell/wrappers.ts';
import { hazard, type Measured, unseen } from '../loss.ts';
import type { GuardContext, Hazard, Step } from '../rule.ts';
import { folderOf } from '../targets.ts';

export interface GitStep {
  step: Step;
  verb: string;
  /** Where the verb stands among the step's words. */
  verbAt: number;
  args: Arguments;
  /** The values of `-c`. */
  settings: string[];
  cwd?: string;
}

export type GitRule = (git: GitStep, context: GuardContext) => Hazard[];

const MESSAGE = '-m --message -F --file';
const VALUED: Record<string, string> = {
  commit: `${MESSAGE} -C -c -t --author --date --fixup --squash --trailer`,
  merge: `${MESSAGE} -s -X --strategy --strategy-option`,
  tag: `${MESSAGE} -u`,
  stash: '-m --message',
  rebase: '--onto -x --exec -s -X',
  checkout: '-b -B --orphan',
  switch: '-c -C --create --force-create --orphan',
  restore: '-s --source',
  clean: '-e --exclude',
  push: '-o --push-option --repo --receive-pack --exec',
  'update-ref': '-m',
};

export function gitStepOf(step: Step): GitStep | undefined {
  const { words, fields, env } = step;
  if (programOf(words) !== 'git') return undefined;
  let verbAt = 1;
  while (words[verbAt]?.startsWith('-')) verbAt += /^(-[cC]|--git-dir|--work-tree)$/.test(words[verbAt] ?? '') ? 2 : 1;
  const own = new Arguments(fields.slice(1, verbAt), '-c -C --git-dir --work-tree');
  const named = (option: string, variable: string | undefined): Field | undefined =>
    own.values(option).at(-1) ?? (variable ? literal(variable) : undefined);
  let cwd = own.values('-C').reduce((from, field) => pathOf(field, from), step.cwd);
  const [tree, folder] = [named('--work-tree', env.GIT_WORK_TREE), named('--git-dir', env.GIT_DIR)];
  const gitFolder = folder && pathOf(folder, cwd);
  if (tree) cwd = pathOf(tree, cwd);
  else if (gitFolder?.endsWith('/.git')) cwd = dirname(gitFolder);
  const verb = words[verbAt] ?? '';
  const args = new Arguments(fields.slice(verbAt + 1), Object.hasOwn(VALUED, verb) ? VALUED[verb] : '');
  if (own.has('--help') || args.has('--help')) return undefined;
  return { step, verb, verbAt, args, settings: own.values('-c').map(({ text }) => text), cwd };
}

export function earlierGit({ earlier }: Pick<Step, 'earlier'>): GitStep[] {
  return earlier.flatMap((step) => gitStepOf(step) ?? []);
}

export const operandsOf = ({ args }: GitStep): string[] => args.operands.map(({ text }) => text);

export function makesRepository(git: GitStep): boolean {
  return git.verb === 'clone' || git.verb === 'init' || (git.verb === 'worktree' && operandsOf(git)[0] === 'add');
}

function rootOf(cwd: string, { step }: GitStep): string | undefined {
  const isNew = !existsSync(cwd) && earlierGit(step).some(makesRepository);
  const isBare = ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(cwd, name)));
  return isNew ? undefined : (worktreeAround(cwd) ?? (isBare ? cwd : undefined));
}

/** A hazard that is measured in the repository that the command acts on. Where there is none yet, nothing is lost. */
export function gitHazard(
  git: GitStep,
  terms: Omit<Hazard, 'measure'>,
  measure: (root: string, cwd: string) => Promise<Measured | undefined>,
  withoutRepository?: Measured,
): Hazard {
  return hazard(terms, async () => {
    const { step } = git;
    const cwd = git.cwd === step.cwd ? folderOf(step) : git.cwd;
    if (!cwd)
      return terms.isRoutine
        ? undefined
        : unseen(step, `may ${terms.may}`, 'Readback cannot tell which folder it runs in. Name the folder.');
    const root = rootOf(cwd, git);
    return root ? measure(root, existsSync(cwd) ? cwd : root) : withoutRepository;
  });
}
