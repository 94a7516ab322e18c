import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isReadable, namesIn } from '../../transcripts/files.ts';
import { asString } from '../../transcripts/json.ts';

/** The folders of Codex's home that hold transcripts. */
export const ROLLOUT_FOLDERS = ['sessions', 'archived_sessions'];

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
