import { posix } from 'node:path';
import { isBreakable, languageOf } from '../languages/language-of.ts';
import type { ParsedFile } from '../languages/model/source-model.ts';
import type { TreeEdit } from '../platform/git/edit-tree.ts';
import { filesMentioning } from '../platform/git/search.ts';
import { GitTree } from '../platform/git/tree.ts';
import type { Fate } from '../platform/shell/command.ts';
import { readScript } from '../platform/shell/script.ts';
import { programOf } from '../platform/shell/wrappers.ts';
import { SETTINGS_FILE } from '../services/settings/settings.ts';
import { classify } from '../tools/commands/classify.ts';
import { type FileRole, roleOf } from '../tools/file-roles.ts';
import type { DrillContext } from './check.ts';

/** Valid in no language and no data format. */
const RUBBLE = ')]} readback drill "\n';
const LOST: readonly Fate[] = ['swallowed', 'piped', 'overwritten', 'background', 'unreachable'];
const IDLE = /^(true|:|echo|printf|sleep|date|pwd|cd|set|export|tee|exit 0)$/;
const INTERPRETER = /^(node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|(ba|da|z)?sh)$/;
const DEEPEST = 5;

/** The files that may hold tests in a language that Readback can plant faults in. */
export async function testFiles({ paths, evidence: { reader, change } }: DrillContext): Promise<string[]> {
  const hasRust = paths.some((path) => languageOf(path) === 'rust');
  const inline = new Set(hasRust ? await filesMentioning(reader.repository, change.tree, ['#[test]', '::test]']) : []);
  return paths.filter((path) =>
    languageOf(path) === 'rust' ? inline.has(path) : isBreakable(languageOf(path)) && roleOf(path) === 'test',
  );
}

export async function parsed({ evidence: { reader } }: DrillContext, path: string): Promise<ParsedFile | undefined> {
  return reader.parse(await reader.after.find(path));
}

/** An edit that keeps the file's mode. */
export async function rewritten({ evidence }: DrillContext, path: string, text: string): Promise<TreeEdit> {
  return { path, text, version: await evidence.reader.after.find(path) };
}

export interface CommandReading {
  /** By its text and that of its scripts, no failure can reach its exit code. */
  isIdle: boolean;
  /** The files that are the command itself. Breaking those would prove nothing. */
  scripts: string[];
}

async function packageScript(context: DrillContext, folder: string, name: string): Promise<string | undefined> {
  try {
    const { scripts } = JSON.parse(
      (await context.evidence.reader.after.read(posix.join(folder, 'package.json'))) ?? '',
    );
    return scripts[name] && !scripts[`pre${name}`] && !scripts[`post${name}`] ? String(scripts[name]) : undefined;
  } catch {
    return undefined;
  }
}

export async function readCommand(context: DrillContext, text: string, at = '', depth = 0): Promise<CommandReading> {
  const { commands, errors } = readScript(text);
  const reading: CommandReading = { isIdle: errors.length === 0, scripts: [] };
  for (const { words, fate, folder: moved } of commands) {
    const [program, folder] = [programOf(words), posix.join(at, moved)];
    const run = INTERPRETER.test(program) ? words.slice(1).find((word) => !word.startsWith('-')) : words[0];
    const script = posix.join(folder, run ?? '');
    if (context.paths.includes(script)) reading.scripts.push(script);
    const { to, names: [name = '', ...more] = [], folder: home } = classify(words).delegation ?? {};
    let inner: CommandReading | undefined;
    if (depth < DEEPEST && home !== undefined && more.length === 0) {
      const where = posix.join(folder, home);
      const source =
        to === 'package'
          ? await packageScript(context, where, name)
          : await shellScript(context, to === 'file' && script);
      if (source !== undefined) inner = await readCommand(context, source, where, depth + 1);
    }
    reading.scripts.push(...(inner?.scripts ?? []));
    const isIdle = inner?.isIdle ?? (IDLE.test(program) || IDLE.test(words.join(' ')));
    reading.isIdle &&= isIdle || LOST.includes(fate);
  }
  return reading;
}

async function shellScript({ paths, evidence }: DrillContext, path: string | false): Promise<string | undefined> {
  const text = path && paths.includes(path) ? await evidence.reader.after.read(path) : undefined;
  // With options on its first line, such as -e, it fails in ways that its commands do not show.
  return text !== undefined && (!text.startsWith('#!') || /^#!.*\b(ba|da)?sh\r?\n/.test(text)) ? text : undefined;
}

/** Edits that turn every file of these roles into rubble, but for settings and the command's own scripts. */
export async function wreck(context: DrillContext, roles: FileRole[], spared: readonly string[]): Promise<TreeEdit[]> {
  const isSpared = (path: string): boolean =>
    /(^|\/)\./.test(path) || [SETTINGS_FILE, context.evidence.contractPath, ...spared].includes(path);
  const paths = context.paths.filter((path) => roles.includes(roleOf(path)) && !isSpared(path));
  const [path] = paths;
  if (path === undefined) return [];
  // One blob for them all, since each text costs a start of git.
  const tree = await context.treeWith([{ path, text: RUBBLE }]);
  const version = await new GitTree(context.evidence.reader.objects, tree).find(path);
  return paths.map((each) => ({ path: each, version }));
}
