import { basename, dirname } from 'node:path';
import { groupBy } from '../../../core/collections.ts';
import { listOf } from '../../../core/words.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import type { InitResult } from './apply.ts';
import { isUserWide } from './askers.ts';
import type { HookStep, InitPlan } from './plan.ts';
import type { Standing } from './run-tests.ts';

const ACTIONS = {
  add: 'add hooks to',
  update: 'update the hooks in',
  keep: 'hooks are already in',
  remove: 'take the hooks out of',
};

const joinLines = (lines: (string | false | undefined)[]): string =>
  lines.map((line) => (line ? `${line}\n` : '')).join('');

function stepLines({ agent, action, file, command, companions = [], warnings }: HookStep, paint: Paint): string[] {
  const written = [`  on   ${Object.keys(agent.events).join(', ')}`, `  run  ${plain(command ?? '')}`];
  return [
    `${paint('bold', agent.title)}: ${ACTIONS[action]} ${plain(file)}`,
    ...(action === 'add' || action === 'update' ? written : []),
    ...companions.map(({ path }) => `  and  ${plain(path)}`),
    ...warnings.map((warning) => `  ${paint('yellow', warning)}`),
  ];
}

const GIT_ACTIONS = {
  add: 'judge each push, through',
  keep: 'pushes are already judged, through',
  remove: 'take Readback out of',
};

export function formatPlan(
  { steps, skills, gitHook, exclusions, settings, remove, scope }: InitPlan,
  paint: Paint,
): string {
  const exclusion = remove ? "take Readback's lines out of" : "keep this machine's paths out of commits, through";
  const isAdding = steps.some(({ action, agent }) => action === 'add' && !isUserWide(agent));
  return joinLines([
    ...steps.flatMap((step) => stepLines(step, paint)),
    ...[...groupBy(skills, ({ path }) => dirname(dirname(path)))].map(
      ([folder, edits]) =>
        `${paint('bold', 'Skills')}: ${remove ? 'remove' : 'write'} ${listOf(
          edits.map(({ path }) => basename(dirname(path))),
          4,
        )} in ${plain(folder)}`,
    ),
    gitHook && `${paint('bold', 'Git')}: ${GIT_ACTIONS[gitHook.action]} ${plain(gitHook.file)}`,
    steps.length === 0 &&
      !gitHook &&
      `There are no hooks of Readback's in ${scope === 'user' ? 'your home folder' : 'this repository'}.`,
    exclusions && `${paint('bold', 'Git')}: ${exclusion} ${plain(exclusions.path)}`,
    settings &&
      `${paint('bold', 'Readback')}: ${remove ? 'remove' : `set gate.runTests to ${settings.runTests} in`} ${plain(settings.edit.path)}`,
    isAdding &&
      scope === 'project' &&
      paint('dim', 'These hooks apply in this working tree. With --user they apply in every repository and worktree.'),
  ]);
}

function standingOf(standing: Standing): string {
  if (standing.is === 'in-force') return `gate.runTests is in force. Commit ${SETTINGS_FILE} to share it.`;
  if (standing.is !== 'waiting')
    return `Git ignores ${SETTINGS_FILE}, so gate.runTests does not count. Stop ignoring it.`;
  const others = standing.hasOtherEdits ? `${SETTINGS_FILE} has other edits that nobody has approved. ` : '';
  return `${others}gate.runTests counts once it is committed to the base branch, or approved with \`readback approve ${standing.code}\`.`;
}

export function formatInitResult(
  plan: InitPlan,
  { backups, todo, standing, remains }: InitResult,
  paint: Paint,
): string {
  const hasChangedHooks = plan.steps.some(({ edit }) => edit);
  const done = plan.remove ? 'The hooks are removed.' : 'The hooks are written, and their command answers.';
  return joinLines([
    hasChangedHooks && `\n${done} Restart any agent that is running.`,
    !hasChangedHooks && plan.gitHook?.edits[0] && `\nThe pre-push hook is ${plan.remove ? 'removed' : 'written'}.`,
    plan.gitHook?.next,
    ...remains.map(plain),
    backups[0] && `The old files are in ${plain(dirname(backups[0]))}.`,
    standing && standingOf(standing),
    ...todo.map(({ agent, what, next }) => `${paint('yellow', agent.title)}: ${plain(what)}\n  ${plain(next)}`),
  ]);
}

export function initAsJson(
  { scope, steps, skills, gitHook, exclusions, settings }: InitPlan,
  result: InitResult | undefined,
): object {
  return {
    version: 1,
    scope,
    applied: result !== undefined,
    agents: steps.map(({ agent, action, file, command, warnings }) => ({
      id: agent.id,
      action,
      file,
      command,
      warnings,
    })),
    skills: skills.map(({ path }) => path),
    git: gitHook ? { action: gitHook.action, file: gitHook.file, next: gitHook.next } : null,
    remains: result?.remains ?? [],
    excludeFile: exclusions?.path ?? null,
    settings: settings ? { file: settings.edit.path, runTests: settings.runTests, standing: result?.standing } : null,
    backups: result?.backups ?? [],
    todo: result?.todo.map(({ agent, ...step }) => ({ agent: agent.id, ...step })) ?? [],
  };
}
