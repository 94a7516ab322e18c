import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findOnPath } from '../../platform/paths.ts';
import { type AgentSetup, type Hooks, type InstalledHook, inUserFolder, type Scope } from './agent.ts';
import { mainWorktreeOf } from './git-exposure.ts';
import { HookFile } from './hook-file.ts';
import { OwnFile } from './own-file.ts';
import { readText, realPlaceOf } from './text-file.ts';

/** Found by its program or its settings folder. It is never run. */
export function isPresent(agent: AgentSetup): boolean {
  return findOnPath(agent.program, process.env.PATH) !== undefined || existsSync(inUserFolder(agent, '.'));
}

export function filesOf(agent: AgentSetup, scope: Scope, root: string | undefined): string[] {
  if (scope === 'user' || agent.projectFiles.length === 0) return [agent.userFile()];
  return root ? agent.projectFiles.map((name) => join(root, name)) : [];
}

/** Every file that the agent reads hooks from here. In a repository at the home folder, two names can be one file. */
export function allFilesOf(agent: AgentSetup, root: string | undefined): string[] {
  const own = filesOf(agent, 'project', root).filter((file) => realPlaceOf(file) !== realPlaceOf(agent.userFile()));
  const shared = root && agent.sharedWithWorktrees ? [join(mainWorktreeOf(root), agent.sharedWithWorktrees)] : [];
  return [...new Set([...own, ...shared]), agent.userFile()];
}

export function openHooks(agent: AgentSetup, file: string, text: string | undefined): Hooks {
  return agent.ownFile ? new OwnFile(agent, agent.ownFile, file, text) : new HookFile(agent, file, text);
}

export function hooksIn(agent: AgentSetup, file: string): InstalledHook[] {
  return openHooks(agent, file, readText(file)).ownHooks();
}
