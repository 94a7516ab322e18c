import { posix } from 'node:path';
import type { ParsedFile } from '../adapters/change-reader.ts';
import type { TreeEdit } from '../adapters/git/edit-tree.ts';
import { filesMentioning } from '../adapters/git/search.ts';
import { GitTree } from '../adapters/git/tree.ts';
import { classify, programOf, readScript } from '../adapters/shell/index.ts';
import { type FileRole, languageOf, roleOf } from '../core/file-roles.ts';
import { SETTINGS_FILE } from '../core/settings.ts';
import type { Fate } from '../core/shell-command.ts';
import type { DrillGround } from './check.ts';

/** Valid in no language and no data format. */
const RUBBLE = ')]} readback drill "\n';
const LOST: readonly Fate[] = ['swallowed', 'piped', 'overwritten', 'background', 'unreachable'];
const IDLE = /^(true|:|echo|printf|sleep|date|pwd|cd|set|export|tee|exit 0)$/;
const INTERPRETER = /^(node|tsx|ts-node|bun|python[\d.]*|ruby|perl|php|(ba|da|z)?sh)$/;
const DEEPEST = 5;

/** The files that may hold tests in a language that Readback reads. */
export async function testFiles({ paths, evidence: { reader, change } }: DrillGround): Promise<string[]> {
  const hasRust = paths.some((path) => languageOf(path) === 'rust');
  const inline = new Set(hasRust ? await filesMentioning(reader.repository, change.tree, ['#[test]', '::test]']) : []);
  return paths.filter((path) =>
    languageOf(path) === 'rust' ? inline.has(path) : languageOf(path) && roleOf(path) === 'test',
  );
}

export async function parsed({ evidence: { reader } }: DrillGround, path: string): Promise<ParsedFile | undefined> {
  return reader.parse(await reader.after.find(path));
}

/** An edit that keeps the file's mode. */
export async function rewritten({ evidence }: DrillGround, path: string, text: string): Promise<TreeEdit> {
  return { path, text, version: await evidence.reader.after.find(path) };
}

export interface CommandReading {
  /** By its text and that of its scripts, no failure can reach its exit code. */
  isIdle: boolean;
  /** The files that are the command itself. Breaking those would prove nothing. */
  scripts: string[];
}

async function packageScript(ground: DrillGround, folder: string, name: string): Promise<string | undefined> {
  try {
    const { scripts } = JSON.parse((await ground.evidence.reader.after.read(posix.join(folder, 'package.json'))) ?? '');
    return scripts[name] && !scripts[`pre${name}`] && !scripts[`post${name}`] ? String(scripts[name]) : undefined;
  } catch {
    return undefined;
  }
}

export async function readCommand(ground: DrillGround, text: string, at = '', depth = 0): Promise<CommandReading> {
  const { commands, errors } = readScript(text);
  const reading: CommandReading = { isIdle: errors.length === 0, scripts: [] };
  for (const { words, fate, folder: moved } of commands) {
    const [program, folder] = [programOf(words), posix.join(at, moved)];
    const run = INTERPRETER.test(program) ? words.slice(1).find((word) => !word.startsWith('-')) : words[0];
    const script = posix.join(folder, run ?? '');
    if (ground.paths.includes(script)) reading.scripts.push(script);
    const { to, names: [name = '', ...more] = [], folder: home } = classify(words).delegation ?? {};
    let inner: CommandReading | undefined;
    if (depth < DEEPEST && home !== undefined && more.length === 0) {
      const where = posix.join(folder, home);
      const source =
        to === 'package'
          ? await packageScript(ground, where, name)
          : await shellScript(ground, to === 'file' && script);
      if (source !== undefined) inner = await readCommand(ground, source, where, depth + 1);
    }
    reading.scripts.push(...(inner?.scripts ?? []));
    const isIdle = inner?.isIdle ?? (IDLE.test(program) || IDLE.test(words.join(' ')));
    reading.isIdle &&= isIdle || LOST.includes(fate);
  }
  return reading;
}

async function shellScript({ paths, evidence }: DrillGround, path: string | false): Promise<string | undefined> {
  const text = path && paths.includes(path) ? await evidence.reader.after.read(path) : undefined;
  // With options on its first line, such as -e, it fails in ways that its commands do not show.
  return text !== undefined && (!text.startsWith('#!') || /^#!.*\b(ba|da)?sh\r?\n/.test(text)) ? text : undefined;
}

/** Edits that turn every file of these roles into rubble, but for settings and the command's own scripts. */
export async function wreck(ground: DrillGround, roles: FileRole[], spared: readonly string[]): Promise<TreeEdit[]> {
  const isSpared = (path: string): boolean =>
    /(^|\/)\./.test(path) || [SETTINGS_FILE, ground.evidence.contractPath, ...spared].includes(path);
  const paths = ground.paths.filter((path) => roles.includes(roleOf(path)) && !isSpared(path));
  const [path] = paths;
  if (path === undefined) return [];
  // One blob for them all, since each text costs a start of git.
  const tree = await ground.treeWith([{ path, text: RUBBLE }]);
  const version = await new GitTree(ground.evidence.reader.objects, tree).find(path);
  return paths.map((each) => ({ path: each, version }));
}
