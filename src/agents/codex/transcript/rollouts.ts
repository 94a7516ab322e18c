import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isReadable, namesIn, readPart } from '../../transcripts/files.ts';
import type { Session } from '../../transcripts/format.ts';
import { asObject, asString, asTime, type Json, parseObject, textOf } from '../../transcripts/json.ts';
import { filesIn, firstRecord, HEAD_BYTES, isInAny, recordsIn } from '../../transcripts/session-files.ts';
import { tagged } from '../../transcripts/text.ts';

/** The folders of Codex's home that hold transcripts. */
const ROLLOUT_FOLDERS = ['sessions', 'archived_sessions'];

/** Newer versions write a folder as a URL. */
export function folderOf(value: unknown): string | undefined {
  const folder = asString(value);
  try {
    return folder?.startsWith('file:') ? fileURLToPath(folder) : folder;
  } catch {
    return undefined;
  }
}

/** The transcript of another thread: beside `file`, or under another date in the same home. */
export function findRollout(file: string, threadId: string): string | undefined {
  const home = /^(.*)\/(?:sessions\/\d{4}\/\d\d\/\d\d|archived_sessions)$/.exec(dirname(file))?.[1];
  const elsewhere = home === undefined ? [] : ROLLOUT_FOLDERS.map((name) => join(home, name));
  for (const folder of [dirname(file), ...elsewhere]) {
    const names = namesIn(folder, { recursive: elsewhere.includes(folder) });
    const name = names.find((one) => one.endsWith(`-${threadId}.jsonl`));
    if (name !== undefined && isReadable(join(folder, name))) return join(folder, name);
  }
  return undefined;
}

function startFolder(record: Json): string | undefined {
  return folderOf(asObject(record.payload).cwd) ?? tagged(textOf(record.content), 'cwd');
}

export function findSessions(home: string, roots: string[]): Session[] {
  const files = ROLLOUT_FOLDERS.flatMap((name) =>
    filesIn(join(home, name), /^rollout-.*\.jsonl$/, { recursive: true }),
  );
  return files.flatMap((file) => {
    // All projects share these folders, and a first record is long, so a glance rules most files out.
    const glanced = /"cwd":"(\/[^"\\]*)"/.exec(readPart(file, 0, HEAD_BYTES))?.[1];
    if (glanced !== undefined && !isInAny(glanced, roots)) return [];
    const first = firstRecord(file, (record) => startFolder(record) !== undefined);
    const meta = asObject(first?.payload);
    const isSubagent = meta.parent_thread_id || asObject(meta.source).subagent;
    return first && !isSubagent && isInAny(startFolder(first), roots)
      ? [{ file, startedAt: asTime(first.timestamp) }]
      : [];
  });
}

/** The folder that a command names beside its text. In code mode, that of a script which names just one. */
export function workFolderOf(file: string | undefined, toolId: string | undefined): string | undefined {
  let script = '';
  for (const record of recordsIn(file)) {
    const call = asObject(record.payload);
    if (call.type === 'function_call' && call.call_id === toolId)
      return asString(parseObject(asString(call.arguments) ?? '')?.workdir);
    if (call.type === 'custom_tool_call') script = asString(call.input) ?? '';
    if (call.type === 'custom_tool_call_output') script = '';
  }
  const named = new Set(Array.from(script.matchAll(/\bworkdir["']?\s*:\s*["']([^"'\\]+)["']/g), (match) => match[1]));
  return named.size === 1 ? [...named][0] : undefined;
}
