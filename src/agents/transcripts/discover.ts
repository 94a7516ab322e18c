import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { folderOf, ROLLOUT_FOLDERS } from '../codex/transcript/rollouts.ts';
import { projectRootOf } from '../gemini/transcript/projects.ts';
import { foldersIn, isReadable, namesIn, readPart } from './files.ts';
import { asObject, asString, asTime, type Json, textOf } from './json.ts';
import { recordsOf } from './records.ts';
import { tagged } from './text.ts';
import type { AgentId } from './transcript.ts';

interface Session {
  file: string;
  startedAt?: number;
}

/** How far into a file its working folder is looked for. */
const HEAD_RECORDS = 200;
const HEAD_BYTES = 2048;
/** Claude Code cuts longer folder names, and adds a hash. */
const CLAUDE_NAME_LENGTH = 200;
const HASHED_DEPTH = 3;

/** The main sessions of Claude Code, Codex and Gemini CLI that began in one of `roots` or below, oldest first. */
export function findSessions(
  roots: string[],
  env: NodeJS.ProcessEnv,
): { agent: AgentId; file: string; time: number }[] {
  const folders = [
    ...new Set(roots.flatMap((root) => [resolve(root), existsSync(root) ? realpathSync(root) : resolve(root)])),
  ];
  const claudeHome = env.CLAUDE_CONFIG_DIR || (env.HOME && join(env.HOME, '.claude'));
  const codexHome = env.CODEX_HOME || (env.HOME && join(env.HOME, '.codex'));
  const geminiHome = env.GEMINI_CLI_HOME || env.HOME;
  const sessions = {
    'claude-code': claudeHome ? claudeSessions(join(claudeHome, 'projects'), folders) : [],
    codex: codexHome ? codexSessions(codexHome, folders) : [],
    gemini: geminiHome ? geminiSessions(join(geminiHome, '.gemini', 'tmp'), folders) : [],
  };
  return (['claude-code', 'codex', 'gemini'] as const)
    .flatMap((agent) =>
      [...sessions[agent]].map(({ file, startedAt }) => ({ agent, file, time: startedAt ?? statSync(file).mtimeMs })),
    )
    .sort((one, other) => one.time - other.time || one.file.localeCompare(other.file));
}

export async function findTranscripts(roots: string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  return findSessions(roots, env).map(({ file }) => file);
}

function isInAny(folder: string | undefined, roots: string[]): boolean {
  return folder !== undefined && roots.some((root) => isInside(folder, root));
}

function firstRecord(file: string, isWanted: (record: Json) => boolean): Json | undefined {
  if (!isReadable(file)) return undefined;
  for (const { record, line } of recordsOf(file, { records: 0, unknownRecords: 0 })) {
    if (isWanted(record)) return record;
    if (line > HEAD_RECORDS) break;
  }
  return undefined;
}

function filesIn(folder: string, pattern: RegExp, options?: { recursive: boolean }): string[] {
  return namesIn(folder, options)
    .filter((name) => pattern.test(basename(name)))
    .map((name) => join(folder, name));
}

/** A folder's name only narrows the search, since it is the same for `shop/2` and `shop-2`. */
function claudeSessions(projects: string, roots: string[]): Session[] {
  const prefixes = roots.map((root) => root.replace(/[^a-zA-Z0-9]/g, '-').slice(0, CLAUDE_NAME_LENGTH));
  return namesIn(projects)
    .filter((name) => prefixes.some((prefix) => name.replace(/[^a-zA-Z0-9]/g, '-').startsWith(prefix)))
    .flatMap((name) => filesIn(join(projects, name), /^(?!agent-).*\.jsonl$/))
    .flatMap((file) => {
      const first = firstRecord(file, (record) => typeof record.cwd === 'string');
      const isOurs = first && !first.isSidechain && isInAny(asString(first.cwd), roots);
      return isOurs ? [{ file, startedAt: asTime(first.timestamp) }] : [];
    });
}

function codexFolder(record: Json): string | undefined {
  return folderOf(asObject(record.payload).cwd) ?? tagged(textOf(record.content), 'cwd');
}

function codexSessions(home: string, roots: string[]): Session[] {
  const files = ROLLOUT_FOLDERS.flatMap((name) =>
    filesIn(join(home, name), /^rollout-.*\.jsonl$/, { recursive: true }),
  );
  return files.flatMap((file) => {
    // All projects share these folders, and a first record is long, so a glance rules most files out.
    const glanced = /"cwd":"(\/[^"\\]*)"/.exec(readPart(file, 0, HEAD_BYTES))?.[1];
    if (glanced !== undefined && !isInAny(glanced, roots)) return [];
    const first = firstRecord(file, (record) => codexFolder(record) !== undefined);
    const meta = asObject(first?.payload);
    const isSubagent = meta.parent_thread_id || asObject(meta.source).subagent;
    return first && !isSubagent && isInAny(codexFolder(first), roots)
      ? [{ file, startedAt: asTime(first.timestamp) }]
      : [];
  });
}

function withFoldersBelow(folder: string, depth: number): string[] {
  const names = depth === 0 ? [] : foldersIn(folder).filter((name) => !/^(?:\.|node_modules$)/.test(name));
  return [folder, ...names.flatMap((name) => withFoldersBelow(join(folder, name), depth - 1))];
}

function geminiSessions(projects: string, roots: string[]): Session[] {
  let hashes: Set<unknown> | undefined;
  // Older versions keep only a hash of the working folder, so the likely folders are hashed too.
  const isOurHash = (hash: unknown): boolean => {
    hashes ??= new Set(
      roots
        .flatMap((root) => withFoldersBelow(root, HASHED_DEPTH))
        .map((folder) => createHash('sha256').update(folder).digest('hex')),
    );
    return hashes.has(hash);
  };
  const sessions = new Map<string, Session>();
  for (const name of namesIn(projects).sort()) {
    const root = projectRootOf(join(projects, name));
    if (root !== undefined && !isInAny(root, roots)) continue;
    for (const file of filesIn(join(projects, name, 'chats'), /^session-.*\.jsonl?$/).sort()) {
      const head = readPart(file, 0, HEAD_BYTES);
      const field = (key: string): string | undefined => new RegExp(`"${key}": ?"([^"]*)"`).exec(head)?.[1];
      if (head === '' || field('kind') === 'subagent') continue;
      if (root === undefined && !isOurHash(field('projectHash'))) continue;
      // An upgrade copies a session to a new folder or format, and goes on in the copy.
      const key = `${basename(file).replace(/\.jsonl?$/, '')} ${field('sessionId')}`;
      if (root !== undefined || !sessions.has(key)) sessions.set(key, { file, startedAt: asTime(field('startTime')) });
    }
  }
  return [...sessions.values()];
}
