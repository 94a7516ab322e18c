import { ReadbackError } from '../../../../core/errors.ts';
import { singleQuoted } from '../../../../core/shell-quote.ts';
import { configIn } from '../../../../platform/git/refs.ts';
import { programOf } from '../../../../platform/shell/wrappers.ts';
import { GIT_VERBS } from '../../triggers.ts';
import { together } from '../loss.ts';
import type { GuardContext, Hazard, Step, ToolCall } from '../rule.ts';
import { type GitStep, gitHazard, gitStepOf } from './call.ts';
import { deletesRef, erasesRecovery, movesBranch, rewritesHistory } from './commits.ts';
import { cleans, discardsEdits, dropsStash, removesWorktree } from './edits.ts';
import { skipsHooks } from './hooks.ts';
import { overwritesRemote } from './push.ts';

const RULES: ((git: GitStep, context: GuardContext) => Hazard[])[] = [
  discardsEdits,
  dropsStash,
  cleans,
  removesWorktree,
  movesBranch,
  deletesRef,
  erasesRecovery,
  rewritesHistory,
  overwritesRemote,
  skipsHooks,
];
const OWN_VERB = new RegExp(`^(${GIT_VERBS.everyday}|${GIT_VERBS.guarded})$`);
const DEEPEST_ALIAS = 5;

type Finder = (call: ToolCall, depth: number) => Hazard[];

/** What a word that is none of git's own commands stands for is only known from the repository's settings. */
function throughAlias(git: GitStep, find: Finder, depth: number): Hazard[] {
  const { verb, verbAt, step } = git;
  if (!/^\w[\w-]*$/.test(verb) || OWN_VERB.test(verb)) return [];
  const terms = { rule: 'guard/git-alias', may: 'run an alias that loses work', isRoutine: true } as const;
  return [
    gitHazard(git, terms, async (root, cwd) => {
      const inline = git.settings.findLast((setting) => setting.startsWith(`alias.${verb}=`))?.replace(/^.*?=/, '');
      const alias = inline ?? (await configIn(root, `^alias\\.${verb}$`)).at(-1)?.[1];
      // Git itself refuses an alias that stands for itself.
      if (!alias || alias.split(' ')[0] === verb) return undefined;
      if (depth >= DEEPEST_ALIAS) throw new ReadbackError(`Its aliases nest more than ${DEEPEST_ALIAS} deep.`);
      const args = step.words.slice(verbAt + 1).map(singleQuoted);
      const isShell = alias.startsWith('!');
      const command = [isShell ? alias.slice(1) : `git ${alias}`, ...args].join(' ');
      const hazards = find({ cwd: isShell ? root : cwd, command }, depth + 1);
      return together(await Promise.all(hazards.map((hazard) => hazard.measure())));
    }),
  ];
}

export function gitHazards(step: Step, context: GuardContext, find: Finder, depth: number): Hazard[] {
  const [, verb] = /^git-(filter-\w+)$/.exec(programOf(step.words)) ?? [];
  const git = gitStepOf(
    verb ? { ...step, words: ['git', verb], fields: [...step.fields.slice(0, 1), ...step.fields] } : step,
  );
  return git ? [...RULES.flatMap((rule) => rule(git, context)), ...throughAlias(git, find, depth)] : [];
}
