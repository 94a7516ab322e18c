import { dirname, join } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { type AgentSetup, inUserFolder, type Obstacle, type Permission } from '../setup/agent.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { realPlaceOf } from '../setup/text-file.ts';
import { hookFacts } from './hook-facts.ts';

interface Settings {
  hooksConfig: { enabled?: boolean; disabled?: string[] };
  security: { folderTrust?: { enabled?: boolean } };
}

const HOOK_NAME = 'readback';
const PROJECT_FILE = '.gemini/settings.json';
const TRUST_STEP =
  'Start Gemini CLI here and trust the folder. In scripts set GEMINI_CLI_TRUST_WORKSPACE=true; --skip-trust loads no hooks.';
const inHome = (name: string): string => inUserFolder(hookFacts, name);

function trustsFolder(root: string): boolean {
  const { GEMINI_CLI_TRUST_WORKSPACE: forced, GEMINI_CLI_TRUSTED_FOLDERS_PATH: list } = process.env;
  if (forced === 'true' || forced === 'false') return forced === 'true';
  if (readJsonSettings<Settings>(inHome('settings.json'), true).security?.folderTrust?.enabled === false) return true;
  const rules = readJsonSettings<Record<string, string>>(list || inHome('trustedFolders.json'), true);
  const [nearest] = Object.entries(rules)
    .filter(([path, level]) => isInside(root, realPlaceOf(level === 'TRUST_PARENT' ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return nearest?.[1] === 'TRUST_FOLDER' || nearest?.[1] === 'TRUST_PARENT';
}

function hooksSwitch(files: string[]): Obstacle | undefined {
  const configs = files.map((file) => ({ file, ...readJsonSettings<Settings>(file, true).hooksConfig }));
  const deciding = configs.find(({ enabled }) => enabled !== undefined);
  if (deciding?.enabled === false)
    return { what: `hooksConfig.enabled in ${deciding.file} switches every hook off.`, next: 'Take that key out.' };
  const listing = configs.find(({ disabled }) => Array.isArray(disabled) && disabled.includes(HOOK_NAME));
  return (
    listing && { what: `hooksConfig.disabled in ${listing.file} lists the hooks.`, next: `Take "${HOOK_NAME}" off it.` }
  );
}

export const setup: AgentSetup = {
  ...hookFacts,
  title: 'Gemini CLI',
  program: 'gemini',
  allowsComments: true,
  allowsByteOrderMark: false,
  toolMatcher: '^(run_shell_command|write_file|replace|mcp_.*)$',
  unitsPerSecond: 1000,
  hookName: HOOK_NAME,
  trustStep: TRUST_STEP,
  userFile: () => inHome('settings.json'),
  projectFiles: [PROJECT_FILE],
  skillFolders: { project: '.gemini/skills', user: () => inHome('skills') },
  permission(_, root): Permission {
    const switchedOff = hooksSwitch([...(root ? [join(root, PROJECT_FILE)] : []), inHome('settings.json')]);
    if (!root) {
      const doubt = {
        what: 'Trust is granted folder by folder.',
        next: 'Run `readback doctor` in a repository.',
      };
      return { trust: 'unknown', doubt, switchedOff };
    }
    if (trustsFolder(root)) return { trust: 'trusted', switchedOff };
    const doubt = { what: 'No hooks run here: this folder is not trusted.', next: TRUST_STEP };
    return { trust: 'untrusted', doubt, switchedOff };
  },
};
