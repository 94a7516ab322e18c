import { resolve } from 'node:path';
import { fingerprint } from '../../../../core/fingerprint.ts';
import type { State, Subject } from '../../../../core/target.ts';
import { shorten } from '../../../../core/words.ts';
import { withoutCredentials } from '../../../../platform/secrets/credentials.ts';
import { programOf } from '../../../../platform/shell/wrappers.ts';
import type { Account, Lookup } from '../../measure/accounts.ts';
import { readVariables, type Variables } from '../../measure/files.ts';
import { hazard } from '../loss.ts';
import type { GuardContext, Hazard, Step } from '../rule.ts';
import type { ToolArguments } from './arguments.ts';

/** A container or a host in which a step runs. */
export interface Host {
  /** Such as "in the container db". */
  name: string;
  kind: 'container' | 'host';
  account(): Account;
}

/** A step, here or elsewhere. */
export interface Call extends Step {
  place?: Host;
  /** The step on this machine that starts it. */
  launcher?: Step;
}

export type OutsideRule = (call: Call, context: GuardContext) => Hazard[];

/** What a rule found out about its target. */
export interface Target {
  says: string;
  details?: string[];
  account?: Account;
  /** Of what can be read from here: a state, or the text itself. */
  states?: State[];
  unmeasured?: string;
  about?: Subject[];
}

const UNKNOWN_VALUE = /\$(\{?\w+\}?|\(.*?\))|`.*?`|(?<=\s)\{\}/;
const LONGEST = 300;

export function isLoopback(hostOrUrl: string): boolean {
  return /^(\w+:\/\/)?([^/@]*@)?(localhost|[\w.-]+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1\]?)(:\d+)?(\/|$)/.test(
    hostOrUrl,
  );
}

/** From what completes "It may ..." to what completes "It ...". */
export function thirdPerson(deed: string): string {
  return deed.replace(/^\w+/, (verb) => `${verb.replace(/ty$/, 'tie').replace(/[sc]h$/, '$&e')}s`);
}

export function pathFrom({ cwd, env, place }: Call, word: string): string | undefined {
  if (place) return undefined;
  const path = env.HOME ? word.replace(/^~(?=\/|$)/, env.HOME) : word;
  return !UNKNOWN_VALUE.test(path) && (cwd || path.startsWith('/')) ? resolve(cwd ?? '/', path) : undefined;
}

export function lookupOf({ cwd, env, earlier }: Step, args: ToolArguments): Lookup {
  return {
    cwd,
    env,
    option: (names) => args.value(names)?.replace(/^~(?=\/)/, env.HOME ?? '~'),
    chosen: (command) =>
      earlier.map(({ words }) => command.exec([programOf(words), ...words.slice(1)].join(' '))?.[1]).findLast(Boolean),
  };
}

/** The call with the variables that its line loads from files, by `source FILE` or `export $(cat FILE)`. */
function withLoadedVariables(call: Call): Call {
  const local = call.launcher ?? call;
  const loaded: Variables = {};
  const exports = local.wrappers.includes('env') || local.earlier.some(({ words }) => words[0] === 'export');
  for (const step of local.earlier) {
    const isLoader = /^(source|\.)$/.test(step.words[0] ?? '');
    const files = isLoader ? step.words.slice(1, 2) : step.words.filter((word) => /(^|\/)\.env[\w.-]*$/.test(word));
    if (isLoader || exports) for (const file of files) Object.assign(loaded, readVariables(pathFrom(step, file)));
  }
  const env = { ...local.env, ...loaded };
  // A word may have been filled in with the value that a file then replaces.
  const replaced = (word: string): string | undefined =>
    Object.entries(loaded).find(([name]) => word.includes('://') && local.env[name] === word)?.[1];
  const words = call.words.map(
    (word) =>
      replaced(word) ?? word.replace(/\$(\w+)|\$\{(\w+)\}/g, (whole, plain, braced) => env[plain ?? braced] ?? whole),
  );
  return { ...call, words, env: call.launcher ? call.env : env };
}

function factsOf(account: Account | undefined): string[] {
  return Object.entries(account?.facts ?? {}).flatMap(([name, value]) => (value ? `${name} ${value}` : []));
}

/** Why no approval could name this target. */
function obstacleOf({ cwd, launcher }: Call, named: string, states: State[]): string | undefined {
  const unknown = UNKNOWN_VALUE.exec(named)?.[0];
  const source = unknown === '{}' ? "another command's output" : shorten(unknown ?? '', 60);
  if (unknown) return `Its target depends on ${source}, which Readback cannot see. Spell the value out.`;
  if (!(launcher ?? { cwd }).cwd) return 'It runs in a folder that Readback cannot work out. Spell the folder out.';
  return states.includes(null) ? 'Its files are unreadable or too large to measure.' : undefined;
}

/** `resolve` reads the disk, and returns nothing for a target that is disposable. */
export function hazardOf(
  call: Call,
  kind: Omit<Hazard, 'measure'>,
  resolve: (call: Call) => Promise<Target | undefined> | Target | undefined,
): Hazard {
  const show = (text: string): string => shorten(withoutCredentials(text), LONGEST);
  return hazard({ ...kind, may: show([kind.may, call.place?.name ?? []].flat().join(' ')) }, async () => {
    const loaded = withLoadedVariables(call);
    const target = await resolve(loaded);
    if (!target) return undefined;
    const { details = [], states = [], about = [] } = target;
    const accounts = [call.place?.account(), target.account];
    const facts = accounts.flatMap(factsOf).join(', ');
    const says = [target.says, call.place?.name, facts && `(${facts})`].filter(Boolean).join(' ');
    const named = withoutCredentials([says, ...details].join('\n'));
    const obstacle = obstacleOf(call, named, states);
    const identity = accounts.flatMap((account) => account?.identity ?? []).map((part) => part ?? null);
    return {
      says: show(says),
      details: details.map(show),
      state: obstacle ? null : fingerprint(named, withoutCredentials(loaded.words.join(' ')), identity, states),
      unmeasured: obstacle ?? target.unmeasured,
      about,
    };
  });
}
