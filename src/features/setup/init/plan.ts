import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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
import type { Project } from '../../../services/project.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { isUserWide, isWantedElsewhere } from './askers.ts';
import type { GitHookPlan } from './git-hook.ts';
import { planGitHook } from './git-hook.ts';
import { planSkills } from './skills.ts';

export interface InitRequest {
  scope: Scope;
  /** Empty for every agent that is installed. */
  agents: readonly string[];
  remove: boolean;
  /** The pre-push hook. With no agent named, that alone. */
  git: boolean;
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
  skills: FileEdit[];
  gitHook?: GitHookPlan;
  /** To git's own list of ignored files. */
  exclusions?: FileEdit;
  /** Without `runTests`, the file goes. */
  settings?: { edit: FileEdit; runTests?: boolean };
}

export function editsOf({ steps, skills, gitHook, exclusions, settings }: InitPlan): FileEdit[] {
  return [
    exclusions,
    ...skills,
    ...(gitHook?.edits ?? []),
    ...steps.flatMap(({ edit, companions = [] }) => [edit, ...companions]),
    settings?.edit,
  ].filter((edit) => edit !== undefined);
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
  if (isUserWide(agent) && !hadHooks) step.warnings.push(`These apply wherever ${agent.title} runs as you.`);
  if (hasFatalMark(agent, before))
    step.warnings.push(`Its byte order mark is removed, since ${agent.title} cannot read past one.`);
  if (hooks.text === before) return { ...step, action: companions.length > 0 ? 'update' : 'keep' };
  return { ...step, action: hadHooks ? 'update' : 'add', edit: { path: file, before, after: hooks.text } };
}

/** Hooks that already apply here get no second set, which would fire twice. */
async function planInstall(agent: AgentSetup, scope: Scope, root: string | undefined): Promise<HookStep> {
  const files = filesOf(agent, scope, root);
  const holder = files.find((file) => hooksIn(agent, file).length > 0);
  const other =
    holder || scope === 'user' ? undefined : allFilesOf(agent, root).findLast((file) => hasHooks(agent, file));
  if (!other) return planFile(agent, holder ?? (files[0] as string));
  const { file, edit } = await planFile(agent, other);
  const how = other === agent.userFile() ? '`readback init --user`' : '`readback init` in the main checkout';
  const warnings = edit ? [`They are not what this copy of Readback writes. ${how} updates them.`] : [];
  return { agent, file, action: 'keep', warnings };
}

function hasHooks(agent: AgentSetup, file: string): boolean {
  try {
    return hooksIn(agent, file).length > 0;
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

/** A settings file that holds nothing but the answer to `init`'s question, and was never committed, is `init`'s own. */
async function planSettingsRemoval({ repository }: Project): Promise<InitPlan['settings']> {
  const path = join(repository.root, SETTINGS_FILE);
  const before = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const isOwn = /^(version: 1\n)?gate:\n {2}runTests: (true|false)\n$/.test(before) && !(await isTracked(path));
  return isOwn ? { edit: { path, before } } : undefined;
}

function chooseAgents({ agents, remove, git }: InitRequest, root: string | undefined): readonly AgentSetup[] {
  if (agents.length > 0 || git) return HOOKED_AGENTS.filter(({ id }) => agents.includes(id));
  const found = HOOKED_AGENTS.filter(
    (agent) => remove || isPresent(agent) || allFilesOf(agent, root).some((file) => readText(file) !== undefined),
  );
  if (found.length > 0) return found;
  throw new ReadbackError(
    `Found none of ${listOf(HOOKED_AGENTS.map(({ title }) => title))} on the PATH or by its settings folder. Name one with --agent ${HOOKED_AGENTS.map(({ id }) => id).join('|')}. For any other agent, --git checks before each push.`,
  );
}

/** Works out every edit to the agents' settings, and writes nothing. */
export async function planHooks({ project, whyNot }: Location, request: InitRequest): Promise<InitPlan> {
  const { scope, remove } = request;
  if (!project && scope === 'project') throw new ReadbackError(`${whyNot} With --user, it needs no repository.`);
  const root = project?.repository.root;
  const steps: HookStep[] = [];
  const skills = { edits: [] as FileEdit[], files: [] as string[] };
  for (const agent of chooseAgents(request, root)) {
    if (remove && isWantedElsewhere(agent, scope, root)) continue;
    if (!remove) steps.push(await planInstall(agent, scope, root));
    else for (const file of filesOf(agent, scope, root)) steps.push(...(await planRemoval(agent, file)));
    // Skills go with the hooks, so hooks that are kept elsewhere get none here.
    const isHere = remove || filesOf(agent, scope, root).includes(steps.at(-1)?.file ?? '');
    const own = isHere ? await planSkills(agent, scope, root, remove) : { edits: [], files: [] };
    skills.edits.push(...own.edits.filter(({ path }) => !skills.files.includes(path)));
    skills.files.push(...own.files);
  }
  if (!project) return { ...request, steps, skills: skills.edits };
  const isAll = remove && scope === 'project' && request.agents.length === 0;
  const gitHook = request.git || isAll ? await planGitHook(project.repository, remove) : undefined;
  const ofLefthook = gitHook?.file.endsWith('.yml') ? [gitHook.file] : [];
  const untracked: string[] = [];
  for (const file of new Set([...steps.map((step) => step.file), ...skills.files, ...ofLefthook]))
    if (!(await isTracked(file))) untracked.push(file);
  const settings = isAll && !request.git ? await planSettingsRemoval(project) : undefined;
  return {
    ...request,
    steps,
    skills: skills.edits,
    gitHook,
    settings,
    exclusions: await (remove ? stopExcluding : exclude)(project.repository, untracked),
  };
}
