import { join } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { type AgentSetup, inUserFolder, type Obstacle, type Permission } from '../setup/agent.ts';
import { type Group, groupFor } from '../setup/hook-file.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { realPlaceOf } from '../setup/text-file.ts';
import { hookFacts } from './hook-facts.ts';
import { OWN_FILE, PROJECT_FOLDER, PROJECT_SETTINGS } from './places.ts';

const TRUST_STEP = 'Start Copilot CLI here and have it remember to trust the folder. In scripts pass --trust-folder.';
/** It heeds the switch in Claude Code's settings too. */
const SWITCH_FILES = [
  ...PROJECT_SETTINGS.map((name) => join(PROJECT_FOLDER, name)),
  ...['.claude/settings.local.json', '.claude/settings.json'],
];
const OWN_COMMAND = /"bash":\s*("(?:[^"\\\n]|\\["\\/])* # readback")/;

export const inHome = (name: string): string => inUserFolder(hookFacts, name);

/** The text of a file of hooks. Only `bash` is set, since Readback does not run where PowerShell would be used. */
export function hookFileOf(groups: Record<string, [Group]>): string {
  const hooks = Object.entries(groups).map(([event, [{ matcher, hooks }]]) => [
    event,
    hooks.map(({ type, command, timeout }) => ({ type, matcher, bash: command, timeoutSec: timeout })),
  ]);
  return `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
}

function trustsFolder(root: string): boolean {
  if (process.env.COPILOT_ALLOW_ALL === 'true') return true;
  const { trustedFolders } = readJsonSettings<{ trustedFolders: unknown }>(inHome('config.json'), true);
  return Array.isArray(trustedFolders) && trustedFolders.some((path) => isInside(root, realPlaceOf(String(path))));
}

function hooksSwitch(files: string[]): Obstacle | undefined {
  const deciding = files
    .map((file) => ({ file, isOff: readJsonSettings<{ disableAllHooks: boolean }>(file, true).disableAllHooks }))
    .find(({ isOff }) => isOff !== undefined);
  if (!deciding?.isOff) return undefined;
  return { what: `disableAllHooks in ${deciding.file} switches every hook off.`, next: 'Take that key out.' };
}

export const setup: AgentSetup = {
  ...hookFacts,
  title: 'Copilot CLI',
  program: 'copilot',
  allowsComments: false,
  allowsByteOrderMark: false,
  toolMatcher: '^(Bash|Edit|Write|manage_schedule|.*-.*)$',
  unitsPerSecond: 1,
  trustStep: TRUST_STEP,
  userFile: () => inHome(OWN_FILE),
  projectFiles: [`${PROJECT_FOLDER}/${OWN_FILE}`],
  ownFile: {
    textFor: (command) =>
      hookFileOf(
        Object.fromEntries(
          Object.entries(setup.events).map(([event, moment]) => [event, [groupFor(setup, moment, command)]]),
        ),
      ),
    commandIn(text) {
      const quoted = OWN_COMMAND.exec(text)?.[1];
      return quoted && JSON.parse(quoted);
    },
  },
  skillFolders: { project: `${PROJECT_FOLDER}/skills`, user: () => inHome('skills') },
  permission(hooks, root): Permission {
    // It reads nothing of a folder that is not trusted.
    const isTrusted = root !== undefined && trustsFolder(root);
    const inProject = isTrusted ? SWITCH_FILES.map((name) => join(root, name)) : [];
    const switchedOff = hooksSwitch([...inProject, inHome('settings.json')]);
    if (!root || hooks.some(({ file }) => file === setup.userFile())) return { trust: 'not-needed', switchedOff };
    if (isTrusted) return { trust: 'trusted', switchedOff };
    const doubt = { what: "The project's hooks do not run: this folder is not trusted.", next: TRUST_STEP };
    return { trust: 'untrusted', doubt, switchedOff };
  },
};
