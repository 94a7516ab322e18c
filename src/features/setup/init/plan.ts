import { lstatSync } from 'node:fs';
import { HOOKED_AGENTS } from '../../../agents/list.ts';
import type { AgentSetup, Scope } from '../../../agents/setup/agent.ts';
import { exclude, isTracked, stopExcluding } from '../../../agents/setup/git-exposure.ts';
import { machineCommand, selfTestFailure, sharedCommand } from '../../../agents/setup/hook-command.ts';
import { hasFatalMark } from '../../../agents/setup/hook-file.ts';
import { allFilesOf, filesOf, hooksIn, isPresent, openHooks } from '../../../agents/setup/index.ts';
import { type FileEdit, readText } from '../../../agents/setup/text-file.ts';
import { ReadbackError } from '../../../core/errors.ts';
import { listOf } from '../../../core/words.ts';
import type { Location } from '../../../services/location.ts';

export interface InitRequest {
  scope: Scope;
  /** Empty for every agent that is installed. */
  agents: readonly string[];
  remove: boolean;
}

export interface HookStep {
  agent: AgentSetup;
  file: string;
  action: 'add' | 'update' | 'keep' | 'remove';
  edit?: FileEdit;
  companions?: FileEdit[];
  command?: string;
  /** What the person should know before saying yes. */
  warnings: string[];
}

export interface InitPlan extends InitRequest {
  steps: HookStep[];
  /** To git's own list of ignored files. */
  exclusions?: FileEdit;
  settings?: { edit: FileEdit; runTests: boolean };
}

export function editsOf({ steps, exclusions, settings }: InitPlan): FileEdit[] {
  return [exclusions, ...steps.flatMap(({ edit, companions = [] }) => [edit, ...companions]), settings?.edit].filter(
    (edit) => edit !== undefined,
  );
}

function warningsFor(command: string, sharesPaths: boolean): string[] {
  return [
    sharesPaths &&
      "Git tracks this file, and the command holds this machine's paths. Do not commit it: install Readback on the PATH and run this again, or install in the other scope.",
    command.includes('/_npx/') &&
      "This copy of Readback is in npx's cache, which may be emptied. Install Readback and run this again.",
  ].filter((warning) => warning !== false);
}

async function planFile(agent: AgentSetup, file: string): Promise<HookStep> {
  const before = readText(file);
  const hooks = openHooks(agent, file, before);
  const hadHooks = hooks.ownHooks().length > 0;
  const isShared = await isTracked(file);
  const isOnPath = isShared && selfTestFailure(sharedCommand(agent.id)) === undefined;
  const command = isOnPath ? sharedCommand(agent.id) : machineCommand(agent.id);
  const failure = isOnPath ? undefined : selfTestFailure(command);
  if (failure) throw new ReadbackError(`The hook's command does not work (${failure}). Install Readback again.`);
  hooks.install(command);
  const companions = agent.companionEdits?.(file, false) ?? [];
  const step = { agent, file, command, companions, warnings: warningsFor(command, isShared && !isOnPath) };
  if (hasFatalMark(agent, before))
    step.warnings.push(`Its byte order mark is removed, since ${agent.title} cannot read past one.`);
  if (hooks.text === before) return { ...step, action: companions.length > 0 ? 'update' : 'keep' };
  return { ...step, action: hadHooks ? 'update' : 'add', edit: { path: file, before, after: hooks.text } };
}

/** Hooks that already apply here get no second set, which would fire twice. */
async function planInstall(agent: AgentSetup, scope: Scope, root: string | undefined): Promise<HookStep> {
  const files = filesOf(agent, scope, root);
  const holder = files.find((file) => hooksIn(agent, file).length > 0);
  if (holder || scope === 'user' || !hasUserHooks(agent)) return planFile(agent, holder ?? (files[0] as string));
  const { file, edit } = await planFile(agent, agent.userFile());
  const warnings = edit ? ['They are not what this copy of Readback writes. `readback init --user` updates them.'] : [];
  return { agent, file, action: 'keep', warnings };
}

function hasUserHooks(agent: AgentSetup): boolean {
  try {
    return hooksIn(agent, agent.userFile()).length > 0;
  } catch {
    // A broken file in the home folder is for `doctor` to report, and no reason to leave this repository without hooks.
    return false;
  }
}

async function planRemoval(agent: AgentSetup, file: string): Promise<HookStep[]> {
  const before = readText(file);
  if (!before?.includes('readback')) return [];
  const hooks = openHooks(agent, file, before);
  hooks.uninstall();
  if (hooks.text === before) return [];
  const isSpent = hooks.isEmpty && !lstatSync(file).isSymbolicLink() && !(await isTracked(file));
  const edit = { path: file, before, after: isSpent ? undefined : hooks.text };
  return [{ agent, file, action: 'remove', edit, companions: agent.companionEdits?.(file, true), warnings: [] }];
}

function chooseAgents({ agents, remove }: InitRequest, root: string | undefined): readonly AgentSetup[] {
  if (agents.length > 0) return HOOKED_AGENTS.filter(({ id }) => agents.includes(id));
  const found = HOOKED_AGENTS.filter(
    (agent) => remove || isPresent(agent) || allFilesOf(agent, root).some((file) => readText(file) !== undefined),
  );
  if (found.length > 0) return found;
  throw new ReadbackError(
    `Found none of ${listOf(HOOKED_AGENTS.map(({ title }) => title))} on the PATH or by its settings folder. Name one with --agent ${HOOKED_AGENTS.map(({ id }) => id).join('|')}.`,
  );
}

/** Works out every edit to the agents' settings, and writes nothing. */
export async function planHooks({ project, whyNot }: Location, request: InitRequest): Promise<InitPlan> {
  const { scope, remove } = request;
  if (!project && scope === 'project') throw new ReadbackError(`${whyNot} With --user, it needs no repository.`);
  const root = project?.repository.root;
  const steps: HookStep[] = [];
  for (const agent of chooseAgents(request, root)) {
    if (!remove) steps.push(await planInstall(agent, scope, root));
    else for (const file of filesOf(agent, scope, root)) steps.push(...(await planRemoval(agent, file)));
  }
  if (!project) return { ...request, steps };
  const untracked: string[] = [];
  for (const { file } of steps) if (!(await isTracked(file))) untracked.push(file);
  return { ...request, steps, exclusions: await (remove ? stopExcluding : exclude)(project.repository, untracked) };
}
