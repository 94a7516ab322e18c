import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentSetup, Scope } from '../../../agents/setup/agent.ts';
import { isTracked } from '../../../agents/setup/git-exposure.ts';
import { machineProgram } from '../../../agents/setup/hook-command.ts';
import type { FileEdit } from '../../../agents/setup/text-file.ts';
import { readText } from '../../../agents/setup/text-file.ts';
import { skillsPath } from '../../../platform/package-files.ts';

const MARK = '<!-- `readback init` wrote this file, and `readback init --remove` takes it out. -->';

function folderOf({ skillFolders }: AgentSetup, scope: Scope, root: string | undefined): string | undefined {
  if (scope === 'user') return skillFolders?.user();
  return root && skillFolders?.project ? join(root, skillFolders.project) : undefined;
}

/** The edits to an agent's skills, and the files that are Readback's. One of that name that is not is left alone. */
export async function planSkills(
  agent: AgentSetup,
  scope: Scope,
  root: string | undefined,
  isRemoval: boolean,
): Promise<{ edits: FileEdit[]; files: string[] }> {
  const folder = folderOf(agent, agent.projectFiles.length === 0 ? 'user' : scope, root);
  const planned = { edits: [] as FileEdit[], files: [] as string[] };
  for (const name of folder ? readdirSync(skillsPath) : []) {
    const path = join(folder ?? '', name, 'SKILL.md');
    const before = readText(path);
    if (before === undefined ? isRemoval : !before.includes(MARK)) continue;
    const fallback = (await isTracked(path))
      ? ''
      : `\nIf \`readback\` is not found, run it as \`${machineProgram()}\`.\n`;
    const after = isRemoval
      ? undefined
      : `${readFileSync(join(skillsPath, name, 'SKILL.md'), 'utf8')}${fallback}\n${MARK}\n`;
    planned.files.push(path);
    if (after !== before) planned.edits.push({ path, before, after });
  }
  return planned;
}
