import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import { ReadbackError } from '../../core/errors.ts';
import { type AgentSetup, type InstalledHook, inUserFolder, type Obstacle, type Permission } from '../setup/agent.ts';
import { mainWorktreeOf } from '../setup/git-exposure.ts';
import { readText, realPlaceOf } from '../setup/text-file.ts';
import { hookFacts } from './hook-facts.ts';

interface HookState {
  enabled?: boolean;
  trusted_hash?: string;
}

interface Config {
  features?: { hooks?: boolean; codex_hooks?: boolean };
  hooks?: { state?: Record<string, HookState> };
  projects?: Record<string, { trust_level?: string }>;
}

const TRUST_STEP = 'Start Codex here, trust the folder, and accept the hooks when it says "Hooks need review".';
export const inHome = (name: string): string => inUserFolder(hookFacts, name);
const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

export function readConfig(file: string): Config {
  try {
    return parse((readText(file) ?? '').replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's message quotes the file, which may hold keys.
    throw new ReadbackError(`${file}, line ${error.line}: not valid TOML.`);
  }
}

/** Codex keys what it knows of a hook by "file:event:group:index". */
function statesFor(config: Config, file: string): Map<string, HookState> {
  const states = Object.entries(config.hooks?.state ?? {}).flatMap(([key, state]): [string, HookState][] => {
    const [, path, position = ''] = /^(.+):(\w+:\d+:\d+)$/.exec(key) ?? [];
    return path && realPlaceOf(path) === realPlaceOf(file) ? [[position, state]] : [];
  });
  return new Map(states);
}

const LONGEST_END_SECONDS = 3;

/** Codex's hash of a definition: compact JSON, with sorted keys, and its defaults and limits applied. */
function hashOf({ event, matcher, command, timeout: given = 600 }: InstalledHook): string {
  const timeout = event === 'SessionEnd' ? Math.min(given, LONGEST_END_SECONDS) : given;
  const identity = {
    event_name: snakeCase(event),
    hooks: [{ async: false, command, timeout, type: 'command' }],
    matcher,
  };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

/** The key and value under `hooks.state` that make Codex run a hook. */
export function trustEntry(hook: InstalledHook): [string, HookState] {
  return [`${hook.file}:${snakeCase(hook.event)}:${hook.groupIndex}:${hook.index}`, { trusted_hash: hashOf(hook) }];
}

function trustsFolder({ projects = {} }: Config, root: string): boolean {
  const levelOf = (folder: string): string | undefined =>
    Object.entries(projects).find(([path]) => realPlaceOf(path) === folder)?.[1].trust_level;
  return (levelOf(root) ?? levelOf(mainWorktreeOf(root))) === 'trusted';
}

function featureSwitch(files: string[]): Obstacle | undefined {
  const deciding = files
    .map((file) => ({ file, features: readConfig(file).features }))
    .map(({ file, features }) => ({ file, isOn: features?.hooks ?? features?.codex_hooks }))
    .find(({ isOn }) => isOn !== undefined);
  if (deciding?.isOn !== false) return undefined;
  return { what: `[features] in ${deciding.file} switches every hook off.`, next: 'Take its hooks key out.' };
}

function permission(hooks: readonly InstalledHook[], root: string | undefined): Permission {
  const configFile = inHome('config.toml');
  const config = readConfig(configFile);
  const isFolderTrusted = root !== undefined && trustsFolder(config, root);
  const stateOf = ({ file, event, groupIndex, index }: InstalledHook): HookState | undefined =>
    statesFor(config, file).get(`${snakeCase(event)}:${groupIndex}:${index}`);
  const disabled = hooks.find((hook) => stateOf(hook)?.enabled === false);
  const switchedOff =
    featureSwitch([...(isFolderTrusted ? [join(root, '.codex/config.toml')] : []), configFile]) ??
    (disabled && {
      what: `${configFile} disables the ${disabled.event} hook.`,
      next: 'Enable it with /hooks in Codex.',
    });
  const isLoaded = ({ file }: InstalledHook): boolean => isFolderTrusted || file === inHome('hooks.json');
  const running = hooks.filter((hook) => isLoaded(hook) && stateOf(hook)?.trusted_hash === hashOf(hook));
  const skipped = hooks.filter((hook) => !running.some(({ event }) => event === hook.event));
  if (skipped.length === 0) return { trust: 'trusted', switchedOff };
  const why = !skipped.some(isLoaded)
    ? 'this folder is not trusted'
    : `they ${skipped.some((hook) => stateOf(hook)?.trusted_hash) ? 'have changed since they were' : 'have not been'} trusted`;
  const doubt = { what: `The hooks are silently skipped: ${why}.`, next: TRUST_STEP };
  return { trust: 'untrusted', doubt, switchedOff };
}

export const setup: AgentSetup = {
  ...hookFacts,
  title: 'Codex',
  program: 'codex',
  allowsComments: false,
  allowsByteOrderMark: false,
  toolMatcher: '^(Bash|apply_patch|mcp__.*)$',
  unitsPerSecond: 1,
  trustStep: TRUST_STEP,
  userFile: () => inHome('hooks.json'),
  projectFiles: ['.codex/hooks.json'],
  skillFolders: { project: '.codex/skills', user: () => inHome('skills') },
  sharedServerWord: '--managed-daemon',
  goesByPosition(file): boolean {
    try {
      return statesFor(readConfig(inHome('config.toml')), file).size > 0;
    } catch {
      return true;
    }
  },
  permission,
};
