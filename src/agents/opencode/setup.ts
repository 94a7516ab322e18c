import { pluginSetup } from '../plugin/setup.ts';
import { type AgentSetup, inUserFolder, type Obstacle } from '../setup/agent.ts';
import { hookFacts, PLUGIN_FILE } from './hook-facts.ts';

const userFile = (): string => inUserFolder(hookFacts, PLUGIN_FILE);

function switchOf(variable: string, what: string): Obstacle | undefined {
  if (!/^(1|true)$/i.test(process.env[variable] ?? '')) return undefined;
  return { what: `${variable} switches ${what} off.`, next: 'Unset that variable.' };
}

export const setup = {
  ...hookFacts,
  ...pluginSetup('opencode-plugin.mjs'),
  title: 'OpenCode',
  program: 'opencode',
  userFile,
  projectFiles: [`${hookFacts.folder}/${PLUGIN_FILE}`],
  skillFolders: { project: `${hookFacts.folder}/skills`, user: () => inUserFolder(hookFacts, 'skills') },
  permission(hooks) {
    const isInProject = hooks.length > 0 && hooks.every(({ file }) => file !== userFile());
    const switchedOff =
      switchOf('OPENCODE_PURE', 'every plugin') ??
      (isInProject ? switchOf('OPENCODE_DISABLE_PROJECT_CONFIG', "a project's plugins") : undefined);
    return { trust: 'not-needed', switchedOff };
  },
} satisfies AgentSetup;
