import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { userFolderOf } from '../hook-events.ts';
import { pluginSetup } from '../plugin/setup.ts';
import type { AgentSetup, InstalledHook, Obstacle, Permission } from '../setup/agent.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { type FileEdit, readText } from '../setup/text-file.ts';
import { asObject, parseObject } from '../transcripts/json.ts';
import { ACCESS, type Additions, PLUGIN_ID, withAccess, withoutAccess } from './config.ts';
import { FILES, hookFacts } from './hook-facts.ts';

interface Plugins {
  enabled?: boolean;
  allow?: unknown;
  deny?: unknown;
  entries?: Record<string, { enabled?: boolean; hooks?: Record<string, unknown> }>;
}

const MANIFEST = {
  id: PLUGIN_ID,
  name: 'Readback',
  activation: { onStartup: true },
  contracts: { agentToolResultMiddleware: ['openclaw'] },
  configSchema: { type: 'object', additionalProperties: false },
};
const GRANT = `Run \`openclaw config set ${ACCESS.join('.')} true\`.`;

const inHome = (name: string): string =>
  resolve(userFolderOf(hookFacts, process.env, process.env.OPENCLAW_HOME || homedir()), name);
const configFile = (): string => resolve(process.env.OPENCLAW_CONFIG_PATH || inHome(FILES.config));

/** OpenClaw also takes JSON5, which Readback neither reads nor edits. */
function unlessJson5<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReadbackError) return undefined;
    throw error;
  }
}

function companionEdits(_: string, isRemoval: boolean): FileEdit[] {
  const [manifest, config] = [inHome(FILES.manifest), configFile()].map((path) => ({
    path,
    before: readText(path),
  })) as [FileEdit, FileEdit];
  const { path, before } = config;
  const earlier: Additions = {
    keysBefore: ACCESS.length,
    isListed: false,
    ...asObject(parseObject(manifest.before ?? '')?.addedByReadback),
  };
  if (isRemoval) {
    const left = before === undefined ? undefined : unlessJson5(() => ({ text: withoutAccess(path, before, earlier) }));
    config.after = left ? left.text : before;
  } else {
    const { text = before, additions = earlier } = unlessJson5(() => withAccess(path, before)) ?? {};
    const addedByReadback: Additions = {
      keysBefore: Math.min(earlier.keysBefore, additions.keysBefore),
      isListed: earlier.isListed || additions.isListed,
    };
    config.after = text;
    manifest.after = `${JSON.stringify({ ...MANIFEST, addedByReadback }, null, 2)}\n`;
  }
  return [manifest, config].filter((edit) => edit.before !== edit.after);
}

function switchIn({ enabled, allow, deny, entries }: Plugins): Obstacle | undefined {
  const entry = entries?.[PLUGIN_ID];
  const [key] =
    Object.entries({
      'plugins.enabled': enabled === false,
      'plugins.deny': Array.isArray(deny) && deny.includes(PLUGIN_ID),
      'plugins.allow': Array.isArray(allow) && allow.length > 0 && !allow.includes(PLUGIN_ID),
      [`plugins.entries.${PLUGIN_ID}.enabled`]: entry?.enabled === false,
      [`plugins.entries.${PLUGIN_ID}.hooks.allowPromptInjection`]: entry?.hooks?.allowPromptInjection === false,
    }).find(([, isOff]) => isOff) ?? [];
  return key ? { what: `${key} in ${configFile()} switches the plugin off.`, next: 'Change that key.' } : undefined;
}

function permission(hooks: readonly InstalledHook[]): Permission {
  if (hooks.length === 0) return { trust: 'not-needed' };
  const file = configFile();
  const plugins = unlessJson5(() => readJsonSettings<{ plugins: Plugins }>(file, true).plugins ?? {});
  if (!plugins) {
    const what = `${file} is not plain JSON, so Readback cannot tell whether the plugin may see prompts and stops.`;
    return { trust: 'unknown', doubt: { what, next: `${GRANT} If plugins.allow is set, add "${PLUGIN_ID}" to it.` } };
  }
  const switchedOff =
    readText(inHome(FILES.manifest)) === undefined
      ? { what: `${inHome(FILES.manifest)} is missing.`, next: 'Run `readback init --agent openclaw`.' }
      : switchIn(plugins);
  if (plugins.entries?.[PLUGIN_ID]?.hooks?.allowConversationAccess === true) return { trust: 'trusted', switchedOff };
  const doubt = { what: 'No turn is checked: the plugin may not see prompts and stops.', next: GRANT };
  return { trust: 'untrusted', doubt, switchedOff };
}

export const setup: AgentSetup = {
  ...hookFacts,
  ...pluginSetup('openclaw-plugin.mjs'),
  title: 'OpenClaw',
  program: 'openclaw',
  userFile: () => inHome(FILES.plugin),
  projectFiles: [],
  skillFolders: { user: () => inHome('skills') },
  companionEdits,
  permission,
};
