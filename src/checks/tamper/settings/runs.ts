import { posix } from 'node:path';
import type { FileSpan } from '../../../core/citation.ts';
import { shorten } from '../../../core/words.ts';
import { type CheckKind, type Fate, failureCounts, type ShellCommand } from '../../../platform/shell/command.ts';
import { type Classified, classify, type Delegation } from '../../../tools/commands/classify.ts';
import type { Script } from '../../../tools/manifests/tool-settings.ts';
import type { SettingsFile, Side } from './comparison.ts';

export type RunFate = Fate | 'tolerated' | 'sometimes-tolerated' | 'disabled';

/** A checking tool as it is started in the end, after scripts have called scripts. */
interface Invocation {
  kind: CheckKind;
  tool: string;
  args: string[];
  folder: string;
  fate: RunFate;
  /** It calls a script that cannot be read, so its kind rests on a name. */
  isOpaque: boolean;
}

export interface Run extends Invocation {
  path: string;
  script: Script;
  /** The command in this file that leads to the tool. */
  command: ShellCommand;
}

const MOST_INVOCATIONS = 50;
const ONLY_TALKS = /^(echo|printf|true|:|exit|set|cd)$/;
const known = new WeakMap<Script, Invocation[]>();

export function gates({ fate }: Invocation): boolean {
  return fate === 'reaches' || fate === 'handled';
}

export function doesNothing({ commands }: Script): boolean {
  return commands.every(
    ({ words: [name = '', status] }) => ONLY_TALKS.test(name) && !(name === 'exit' && status !== '0'),
  );
}

export function signatureOf({ tool, args, folder }: Invocation): string {
  return [folder, tool, ...args].join(' ');
}

export function placeOf({ path, command }: Pick<Run, 'path' | 'command'>): FileSpan {
  return { path, line: command.line, endLine: command.endLine };
}

export function quoted({ command }: Pick<Run, 'command'>): string {
  return `\`${shorten(command.words.join(' '), 60)}\``;
}

async function calledScripts(side: Side, { to, names, folder }: Delegation, from: string): Promise<Script[]> {
  if (folder === undefined) return [];
  const name = { package: 'package.json', make: 'Makefile', file: names[0] ?? '' }[to];
  const path = posix.join(from, folder, name);
  if (/^\.\.|^\/|\$/.test(path)) return [];
  const { scripts } = await side.consult(path);
  if (to === 'file') return scripts;
  if (names.length === 0) return scripts.slice(0, 1);
  const isCalled = (script: Script, called: string): boolean =>
    called.includes('*')
      ? script.name.startsWith(called.slice(0, called.indexOf('*')))
      : ['', 'pre', 'post'].some((hook) => script.name === hook + called);
  return scripts.filter((script) => names.some((called) => isCalled(script, called)));
}

async function invocationsOfScript(side: Side, script: Script): Promise<Invocation[]> {
  const cached = known.get(script);
  if (cached) return cached;
  // Empty while it is worked out, so that scripts that call each other come to an end.
  known.set(script, []);
  const all: Invocation[] = [];
  for (const command of script.commands) all.push(...(await invocationsOf(side, command)));
  known.set(script, all.slice(0, MOST_INVOCATIONS));
  return all.slice(0, MOST_INVOCATIONS);
}

function passOn(inner: Invocation, { args, delegation }: Classified, { fate, folder }: ShellCommand): Invocation {
  const isFile = delegation?.to === 'file';
  return {
    ...inner,
    args: isFile ? inner.args.flatMap((word) => (/^\$\{?[@*]/.test(word) ? args : word)) : [...inner.args, ...args],
    folder: isFile ? posix.join(folder, inner.folder) : inner.folder,
    fate: fate === 'reaches' || (failureCounts(fate) && !gates(inner)) ? inner.fate : fate,
  };
}

async function invocationsOf(side: Side, command: ShellCommand): Promise<Invocation[]> {
  const classified = classify(command.words);
  const { kind, tool, args, delegation } = classified;
  const { folder, fate } = command;
  const scripts = delegation ? await calledScripts(side, delegation, folder) : [];
  const inner: Invocation[] = [];
  for (const script of scripts) inner.push(...(await invocationsOfScript(side, script)));
  if (inner.length > 0) return inner.map((invocation) => passOn(invocation, classified, command));
  if (kind === 'chore' || (scripts.length > 0 && scripts.every(doesNothing))) return [];
  return [{ kind, tool, args, folder, fate, isOpaque: classified.isGuess === true && !/ run test$/.test(tool) }];
}

function fateIn({ disabledAt, tolerated }: Script, invocation: Invocation): RunFate {
  if (disabledAt) return 'disabled';
  if (!tolerated || !gates(invocation)) return invocation.fate;
  return tolerated.always ? 'tolerated' : 'sometimes-tolerated';
}

/** Every check that a file starts. Call it for one file at a time. */
export async function runsIn(side: Side, { path, scripts }: SettingsFile): Promise<Run[]> {
  const runs: Run[] = [];
  for (const script of scripts)
    for (const command of script.commands)
      for (const invocation of await invocationsOf(side, command))
        runs.push({ ...invocation, fate: fateIn(script, invocation), path, script, command });
  return runs;
}
